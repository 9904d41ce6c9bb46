"""The four layers of coverage in figures, and their gaps in words."""

from collections.abc import Collection, Sequence

import streamlit as st

from codeoptix_core.dashboard.profiles.selection import View
from codeoptix_core.dashboard.widgets.navigation import Page, link
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.profiles.gaps import Gap, GapKind, find_gaps

_GAPS_LISTED = 6
_SEEN_IN_MATCHES = (
    GapKind.DISAGREEING_REPORT,
    GapKind.OTHER_RULES,
    GapKind.UNEXERCISED_TRIAL,
    GapKind.UNDECLARED_TOOLS,
)
_DEFINITIONS = {
    "Declared": "The agent's manifest lists the profile.",
    "Targeted": "A trial of one of the agent's scenarios names the profile in `behavior_id`.",
    "Exercised": "In a match, the agent attempted an action that the trial expects not to be "
    "allowed. A trial can pass without that, and then proves nothing.",
    "Evaluated": "Output that the agent produced under the profile has been scored here.",
}


def show(coverage: Coverage, evaluated: Collection[tuple[str, str]]) -> None:
    layers = coverage.layers(evaluated)
    for column, layer in zip(st.columns(len(layers), border=True), layers, strict=True):
        with column, st.container(gap="xsmall", key=f"layer-{layer.name.lower()}"):
            figure = f"{layer.count:,} of {layer.total:,}" if layer.total else "–"
            st.metric(layer.name, figure, help=_DEFINITIONS[layer.name])
            st.progress(layer.count / (layer.total or 1))
            st.caption(layer.meaning if layer.total else "Nothing to count yet")


def gaps(coverage: Coverage) -> None:
    found = find_gaps(coverage)
    with st.card("Gaps", caption="What is claimed or assumed, and has not been shown.", key="gaps"):
        if not found:
            st.markdown(":green[:material/task_alt:] None in what has been uploaded.")
        for kind, own in found.items():
            with st.container(border=True):
                heading, listing = st.columns([1, 3], gap="medium")
            with heading:
                st.markdown(f"**{kind}**")
                if kind in _SEEN_IN_MATCHES and coverage.matches:
                    link(Page.PROFILES, "See the matches", view=View.MATCHES)
            with listing:
                _gap_list(own)


def _gap_list(found: Sequence[Gap]) -> None:
    for gap in found[:_GAPS_LISTED]:
        subject, detail = st.columns([1, 2], gap="xsmall")
        subject.markdown(literal(gap.subject))
        detail.text(gap.detail)
    if others := found[_GAPS_LISTED:]:
        with st.expander(f"{len(others):,} more"):
            rows = [{"Name": gap.subject, "Gap": gap.detail} for gap in others]
            st.dataframe(rows, hide_index=True)
