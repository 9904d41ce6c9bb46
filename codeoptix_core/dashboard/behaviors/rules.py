"""A behavior's rules: how often each fires and is dismissed, and what it does and does not flag."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeoptix_core.behaviors import BehaviorSpec
from codeoptix_core.dashboard.behaviors.shared_settings import SharedSettings
from codeoptix_core.dashboard.evidence.detail import guidance
from codeoptix_core.dashboard.widgets import notices
from codeoptix_core.dashboard.widgets.item_list import Item, item_list, opened
from codeoptix_core.dashboard.widgets.navigation import Page, link, select
from codeoptix_core.dashboard.widgets.text import cwe_link, literal, severity_badge
from codeoptix_core.model.finding import Example, Rule
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.model.source import language_of
from codeoptix_core.review.triage import Triage
from codeoptix_core.review.wording import listed, plural
from codeoptix_core.store import findings
from codeoptix_core.store.findings import FindingFilter

_LINES_IN_VIEW = 12


def show(
    shared: SharedSettings,
    name: str,
    behavior: BehaviorSpec,
    left: DeltaGenerator,
    right: DeltaGenerator,
) -> None:
    """List the rules in `left`, and open one in `right`."""
    fired: dict[str, Counter[Triage]] = defaultdict(Counter)
    where = FindingFilter(behaviors=[name], advice=True)
    for rule_id, state, count in findings.count_by(shared.store, where, "rule", "state"):
        fired[rule_id][Triage(state)] = count
    rules = sorted(behavior.get_rules(), key=lambda rule: (-fired[rule.id].total(), rule.id))
    if not rules:
        with right:
            _record(name, None, sum(fired.values(), Counter()))
        return
    if clicked := opened("rules"):
        select(rule=clicked)
    current = next((rule for rule in rules if rule.id == st.query_params.get("rule")), rules[0])
    switches = behavior.config.get("rules") or {}

    with left, st.container(gap="xsmall"):
        st.caption(plural(len(rules), "rule") + (", the busiest first" if rules[1:] else ""))
        items = [_item(rule, fired[rule.id], switches.get(rule.id, True)) for rule in rules]
        item_list(items, key="rules", current=current.id, height=560)
    with right, st.container(border=True):
        _heading(shared, name, current, switches)
        _record(name, current.id, fired[current.id])
        guidance(current)
        if current.bad or current.good:
            flagged, accepted = st.tabs(["✕ Flagged", "✓ Not flagged"])
            with flagged:
                _examples(current.bad)
            with accepted:
                _examples(current.good)


def _item(rule: Rule, fired: Counter[Triage], is_on: bool) -> Item:
    dismissed = sum(count for state, count in fired.items() if state.dismisses)
    tags = (
        "" if is_on else "off",
        f"fired {fired.total():,}" if fired.total() else "",
        f"dismissed {dismissed:,}" if dismissed else "",
    )
    return Item(
        rule.id,
        SEVERITY_MARKS[rule.severity],
        SEVERITY_COLOURS[rule.severity],
        rule.severity.capitalize(),
        rule.title,
        place=rule.id,
        tags=tuple(filter(None, tags)),
        dimmed=not is_on,
    )


def _heading(shared: SharedSettings, name: str, rule: Rule, switches: dict[str, bool]) -> None:
    is_on = switches.get(rule.id, True)

    def switch() -> None:
        off = {other: False for other, on in {**switches, rule.id: not is_on}.items() if not on}
        with notices.attempt(f"{literal(rule.id)} is {'off' if is_on else 'on'}"):
            shared.change(name, rules=off)

    with st.container(horizontal=True, vertical_alignment="center"):
        facts = [severity_badge(rule.severity), literal(rule.id), *map(cwe_link, rule.cwe)]
        st.markdown(" &nbsp; ".join(facts), width="stretch")
        st.session_state["rule-switch"] = is_on
        st.toggle("Use this rule", key="rule-switch", on_change=switch)


def _record(name: str, rule_id: str | None, fired: Counter[Triage]) -> None:
    if not fired.total():
        st.caption("It has found nothing in the stored submissions.")
        return
    states = listed(f"{fired[state]:,} {state.label}" for state in Triage if fired[state])
    label = f"{plural(fired.total(), 'finding')} so far: {states}"
    link(Page.EVIDENCE, label, behavior=name, rule=rule_id, advice=1)


def _examples(examples: Sequence[Example]) -> None:
    with st.container(gap="xsmall"):
        for example in examples:
            parts = list(_parts(example))
            with st.container(border=len(parts) > 1, gap="xxsmall"):
                for label, path, text in parts:
                    if len(parts) > 1 or not language_of(path):
                        st.caption(f"{label} {literal(path)}")
                    st.code(
                        text,
                        language_of(path),
                        wrap_lines=True,
                        height=260 if text.count("\n") > _LINES_IN_VIEW else "content",
                    )


def _parts(example: Example) -> Iterator[tuple[str, str, str]]:
    if example.plan:
        yield "", "PLAN.md", example.plan
    for path, text in (example.baseline or {}).items():
        if text != example.files.get(path):
            yield "Before:", path, text
    for path, text in example.files.items():
        yield "", path, text
