"""One finding: what it says, the code behind it, why it matters and how to fix it."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codeoptix_core.dashboard.widgets.stored_source import StoredSource
from codeoptix_core.dashboard.widgets.text import cwe_link, literal, message, severity_badge
from codeoptix_core.model.finding import Change, Finding, Rule, TraceStep
from codeoptix_core.model.severity import SEVERITY_COLOURS
from codeoptix_core.model.source import language_of
from codeoptix_core.store import Store
from codeoptix_core.store.findings import StoredFinding


def heading(stored: StoredFinding) -> None:
    finding = stored.finding
    facts = [
        severity_badge(finding.severity),
        literal(finding.rule),
        f":small[:gray[{finding.confidence.capitalize()} confidence]]",
        *map(cwe_link, finding.cwe),
    ]
    if stored.behavior_name is None:
        facts.append(f":small[:gray[From]] {literal(finding.origin)} :gray-badge[Not scored]")
    elif not stored.counted:
        facts.append(":gray-badge[Advice, not scored]")
    if finding.is_new is not None:
        facts.append(":blue-badge[New]" if finding.is_new else ":gray-badge[Already there]")
    if finding.origin == "model":
        facts.append(":violet-badge[:material/smart_toy: A model's judgement]")
    with st.container(key="finding", gap="xsmall"):
        st.markdown(" &nbsp; ".join(facts))
        message(finding.message)


def code(store: Store, stored: StoredFinding) -> None:
    finding = stored.finding
    source = StoredSource(store, stored.submission_id)
    language = language_of(finding.path or "")
    if finding.change and finding.trace:
        edit, cause = st.columns(2)
        with edit:
            st.markdown("**The test's edit**")
            _before_and_after(finding.change, language, [st.container(), st.container()])
        with cause:
            st.markdown("**The code behind it**")
            _source(source, finding, start=0)
        return
    if finding.change:
        _before_and_after(finding.change, language, st.columns(2))
    if finding.path is not None:
        _source(source, finding, start=-1)


def _source(source: StoredSource, finding: Finding, start: int) -> None:
    steps = route(finding)
    step = source.step_through(steps, start=start % len(steps))
    source.show(
        step.path,
        step.line,
        finding.end_line if step is steps[-1] else None,
        colour=SEVERITY_COLOURS[finding.severity],
        height=300 if finding.trace or finding.change else 380,
    )


def route(finding: Finding) -> list[TraceStep]:
    """The trace, which always ends at the finding's own line."""
    end = TraceStep(finding.path or "", finding.line or 0, "reported here")
    if finding.trace and (finding.trace[-1].path, finding.trace[-1].line) == (end.path, end.line):
        return list(finding.trace)
    return [*finding.trace, end]


def _before_and_after(
    change: Change, language: str | None, places: Sequence[DeltaGenerator]
) -> None:
    sides = {"In the baseline": change.old, "Now": change.new}
    for column, (label, text) in zip(places, sides.items(), strict=True):
        with column, st.container(gap="xxsmall"):
            st.caption(label)
            st.code(text or "(not there)", language if text else None, wrap_lines=True)


def guidance(finding: Finding | Rule) -> None:
    parts = {"Why it matters": finding.reason, "How to fix it": finding.fix}
    if given := {label: text for label, text in parts.items() if text}:
        for column, (label, text) in zip(st.columns(len(given)), given.items(), strict=True):
            with column, st.container(gap="xxsmall"):
                st.markdown(f"**{label}**")
                message(text)
