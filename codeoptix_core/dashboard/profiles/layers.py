"""The four layers of coverage in figures, and their gaps in words."""

from collections.abc import Collection, Sequence
from itertools import groupby

import streamlit as st

from codeoptix_core.dashboard.text import literal
from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.profiles.gaps import Gap, find_gaps

_GAPS_LISTED = 8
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
    kinds = [list(found) for _, found in groupby(find_gaps(coverage), lambda gap: gap.title)]
    st.subheader("Gaps", anchor=False)
    if not kinds:
        st.markdown(":green[:material/task_alt:] None was found in what has been uploaded.")
    for start in range(0, len(kinds), 2):
        for column, kind in zip(st.columns(2), kinds[start : start + 2], strict=False):
            with column, st.card(kind[0].title):
                _gap_list(kind)


def _gap_list(found: Sequence[Gap]) -> None:
    for gap in found[:_GAPS_LISTED]:
        with st.container(gap="xxsmall"):
            st.markdown(f"**{literal(gap.subject)}**")
            st.text(gap.detail)
    if others := found[_GAPS_LISTED:]:
        with st.expander(f"{len(others):,} more"):
            st.dataframe({gap.subject: gap.detail for gap in others})
