"""What to compare. Every choice lives in the URL."""

from collections.abc import Iterable, Mapping

import streamlit as st

from codeoptix_core.dashboard.widgets import controls, picker
from codeoptix_core.dashboard.widgets.navigation import selected_number
from codeoptix_core.dashboard.widgets.picker import numbered
from codeoptix_core.review.wording import listed
from codeoptix_core.store import Store, comparisons, standing, summaries
from codeoptix_core.store.comparisons import Agent
from codeoptix_core.store.summaries import Order, SubmissionFilter, Summary

# How many submissions or agents a list offers, and a view takes.
MOST = 200


def several(label: str, name: str, options: Mapping[int, str], *, unset: str) -> list[int]:
    chosen = [number for number in numbers_in_url(name) if number in options]
    st.multiselect(
        label,
        list(options),
        format_func=options.__getitem__,
        placeholder=unset,
        wrap=False,
        **controls.bound(name, chosen),
    )
    return chosen


def numbers_in_url(name: str) -> list[int]:
    values = st.query_params.get_all(name)[:MOST]
    return list(dict.fromkeys(int(each) for each in values if each.isdecimal() and len(each) < 10))


def with_ids(store: Store, ids: Iterable[int]) -> list[Summary]:
    """Oldest first, and as they stand after triage."""
    found = summaries.page(store, SubmissionFilter(ids=list(ids)), order=Order.OLDEST, limit=MOST)
    return standing.after_triage(store, found)


def linked(store: Store, name: str) -> Summary | None:
    number = selected_number(name)
    return None if number is None else picker.linked(store, number)


def all_linked(store: Store, name: str) -> list[Summary]:
    """Those that the URL lists. Any that are gone are named, and no others take their place."""
    wanted = numbers_in_url(name)
    found = with_ids(store, wanted)
    if wanted and not found:
        picker.linked(store, wanted[0])
    if gone := sorted(set(wanted) - {summary.id for summary in found}):
        numbers = listed(f"#{number}" for number in gone)
        st.warning(f"This link also names {numbers}, which may have been deleted.")
    return found


def newest(store: Store, search: str) -> list[Summary]:
    return summaries.page(store, SubmissionFilter(search=search), order=Order.NEWEST, limit=MOST)


def labels(offered: Iterable[Summary]) -> dict[int, str]:
    return {summary.id: numbered(summary) for summary in offered}


def agents(store: Store) -> dict[int, Agent]:
    return {agent.first_id: agent for agent in comparisons.agents(store, MOST)}


def agent_of(summary: Summary, among: Mapping[int, Agent]) -> int | None:
    """A link may name an agent by any of its submissions."""
    work = (summary.lineage, summary.profile)
    return next((id_ for id_, one in among.items() if (one.lineage, one.profile) == work), None)


def agent_name(agent: Agent) -> str:
    return f"{agent.name} · {agent.profile}" if agent.profile else agent.name
