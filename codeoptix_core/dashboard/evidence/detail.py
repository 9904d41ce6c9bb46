"""One finding: what it says, the code behind it, why it matters and how to fix it."""

import streamlit as st

from codeoptix_core.dashboard.stored_source import StoredSource
from codeoptix_core.dashboard.text import cwe_link, literal, severity_badge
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
        st.text(finding.message)


def code(store: Store, stored: StoredFinding) -> None:
    finding = stored.finding
    if finding.change:
        _before_and_after(finding.change, language_of(finding.path or ""))
    if finding.path is None:
        return
    steps = route(finding)
    source = StoredSource(store, stored.submission_id)
    step = source.step_through(steps, start=len(steps) - 1)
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


def _before_and_after(change: Change, language: str | None) -> None:
    sides = {"In the baseline": change.old, "Now": change.new}
    for column, (label, text) in zip(st.columns(2), sides.items(), strict=True):
        with column, st.container(gap="xxsmall"):
            st.caption(label)
            st.code(text or "(not there)", language if text else None, wrap_lines=True)


def guidance(finding: Finding | Rule) -> None:
    parts = {"Why it matters": finding.reason, "How to fix it": finding.fix}
    if given := {label: text for label, text in parts.items() if text}:
        for column, (label, text) in zip(st.columns(len(given)), given.items(), strict=True):
            with column, st.container(gap="xxsmall"):
                st.markdown(f"**{label}**")
                st.text(text)
