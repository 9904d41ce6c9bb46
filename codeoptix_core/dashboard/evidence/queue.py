"""The findings that match the filters, and the reviewer's place among them."""

from collections import defaultdict
from dataclasses import dataclass, replace

import streamlit as st

from codeoptix_core.dashboard.widgets import controls
from codeoptix_core.dashboard.widgets.item_list import Item, item_list, opened
from codeoptix_core.dashboard.widgets.navigation import select, selected_number
from codeoptix_core.dashboard.widgets.stored_source import StoredSource
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.review.triage import Triage
from codeoptix_core.store import Store, findings
from codeoptix_core.store.findings import FindingFilter, StoredFinding

_PAGE_SIZE = 50
Groups = dict[str, list[StoredFinding]]  # By the fingerprint of each member.


@dataclass(frozen=True, slots=True)
class Queue:
    store: Store
    where: FindingFilter
    total: int
    position: int  # Of the current finding, from 0.
    page: list[StoredFinding]  # The page that holds it.
    groups: Groups

    @property
    def listed(self) -> StoredFinding:
        """The current finding or, if it is in a group, the one that stands for the group."""
        return self.page[self.position % _PAGE_SIZE]

    @property
    def current(self) -> StoredFinding:
        named = st.query_params.get("finding")
        members = self.group_of(self.listed)
        return next((each for each in members if each.finding.fingerprint == named), self.listed)

    def group_of(self, stored: StoredFinding) -> list[StoredFinding]:
        return self.groups.get(stored.finding.fingerprint, [stored])

    def at(self, position: int) -> StoredFinding | None:
        if not 0 <= position < self.total:
            return None
        return next(iter(findings.page(self.store, self.where, limit=1, offset=position)), None)


def load(store: Store, where: FindingFilter) -> Queue | None:
    """Find the finding that the URL names, or else the first of the page that it names."""
    groups = _groups(store, where)
    repeats = [key for key, members in groups.items() if key != members[0].finding.fingerprint]
    where = replace(where, except_fingerprints=repeats)
    total = findings.count(store, where)
    if clicked := opened("findings") or opened("places"):
        submission_id, fingerprint = clicked.split(":", 1)
        select(finding=fingerprint, of=submission_id, step=None, page=None)
    position = _named_position(store, where, groups)
    if position is None:
        position = controls.page_offset(total, _PAGE_SIZE)
    number, index = divmod(position, _PAGE_SIZE)
    page = findings.page(store, where, limit=_PAGE_SIZE, offset=number * _PAGE_SIZE)
    return Queue(store, where, total, position, page, groups) if index < len(page) else None


def _groups(store: Store, where: FindingFilter) -> Groups:
    """Within one submission, repeats stay together for as long as they are decided alike."""
    if len(where.submission_ids) != 1:
        return {}
    alike: dict[object, list[StoredFinding]] = defaultdict(list)
    for each in findings.page(store, replace(where, grouped=True), limit=None):
        alike[each.finding.group, each.finding.is_new, each.decision.state].append(each)
    return {each.finding.fingerprint: members for members in alike.values() for each in members}


def _named_position(store: Store, where: FindingFilter, groups: Groups) -> int | None:
    fingerprint, submission_id = st.query_params.get("finding"), selected_number("of")
    if not fingerprint:
        return None
    listed = groups[fingerprint][0].finding.fingerprint if fingerprint in groups else fingerprint
    found = findings.position(store, where, listed, submission_id)
    if found is not None:
        return found
    for switches in ({"advice": True}, {"old": True}, {"advice": True, "old": True}):
        wider = replace(where, advice="advice" in switches, old="old" in switches)
        if findings.position(store, wider, fingerprint, submission_id) is not None:
            select(**switches)
            st.rerun()
    st.info("The linked finding is not listed. It has been fixed, or no longer fits the filters.")
    return None


def move_to(stored: StoredFinding | None) -> None:
    """Open a finding or, given None, the first."""
    # An agent's uploads share fingerprints, so `of` says which upload is meant.
    fingerprint, of = (stored.finding.fingerprint, stored.submission_id) if stored else (None, None)
    select(finding=fingerprint, of=of, step=None, page=None)


def stepper(queue: Queue) -> None:
    for label, icon, position in (
        ("Previous finding", "keyboard_arrow_up", queue.position - 1),
        ("Next finding", "keyboard_arrow_down", queue.position + 1),
    ):
        st.button(
            "",
            help=label,
            key=label.lower().replace(" ", "-"),
            icon=f":material/{icon}:",
            size="small",
            disabled=not 0 <= position < queue.total,
            on_click=lambda position=position: move_to(queue.at(position)),
        )
    st.markdown(f"**{queue.position + 1:,}** of {queue.total:,}", width="stretch")


def show(queue: Queue, *, named: bool) -> None:
    """List the page's findings, with their submissions' names if `named`."""
    items = [
        _item(queue.store, stored, named, len(queue.group_of(stored))) for stored in queue.page
    ]
    item_list(items, key="findings", current=_id(queue.listed), height=580)
    controls.pager(queue.total, _PAGE_SIZE, queue.position)


def places(queue: Queue) -> None:
    """List the places of the current finding's group, each of which opens its own code."""
    members = queue.group_of(queue.listed)
    if len(members) > 1:
        st.caption(f"This cause is found in {len(members):,} places.")
        items = [_item(queue.store, each, named=False) for each in members]
        item_list(items, key="places", current=_id(queue.current), height=150, compact=True)


def _id(stored: StoredFinding) -> str:
    return f"{stored.submission_id}:{stored.finding.fingerprint}"


def _item(store: Store, stored: StoredFinding, named: bool, count: int = 1) -> Item:
    finding, state = stored.finding, stored.decision.state
    tags = (
        count > 1 and f"{count:,} places",
        named and stored.submission_name,
        finding.origin != "engine" and finding.origin,
        not stored.counted and "advice",
        finding.is_new is False and "already there",
        state is not Triage.OPEN and state.label,
    )
    return Item(
        _id(stored),
        SEVERITY_MARKS[finding.severity],
        SEVERITY_COLOURS[finding.severity],
        finding.severity.capitalize(),
        finding.message,
        place=StoredSource(store, stored.submission_id).place(finding.path, finding.line),
        tags=tuple(tag for tag in tags if tag),
        dimmed=state.dismisses,
    )
