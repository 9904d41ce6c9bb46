"""Which submissions pass and which fail, under settings that are not saved yet."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from codeoptix_core.dashboard.widgets.picker import full_name
from codeoptix_core.dashboard.widgets.text import literal, shorten
from codeoptix_core.review.wording import plural, score_text
from codeoptix_core.store import Store, summaries
from codeoptix_core.store.summaries import Order, Summary

_SUBMISSIONS = 100
_CELLS = 8


class Outcome(NamedTuple):
    summary: Summary
    score: float
    passes: bool


def at_threshold(store: Store, name: str, threshold: float, strict_mode: bool) -> list[Outcome]:
    """Hold the newest stored scores to a threshold."""
    return [
        Outcome(
            summary,
            each.score,
            each.score >= threshold
            and not (strict_mode and (each.advice or any(each.counts.values()))),
        )
        for summary in summaries.page(store, order=Order.NEWEST, limit=_SUBMISSIONS)
        for each in summary.scores
        if each.behavior_name == name and each.score is not None
    ]


def show(outcomes: Sequence[Outcome]) -> None:
    """Show the count, and the scores on either side of the line."""
    if not outcomes:
        return
    ordered = sorted(outcomes, key=lambda each: (each.passes, each.score))
    failing = sum(not each.passes for each in ordered)
    first = max(0, min(failing - _CELLS // 2, len(ordered) - _CELLS))
    closest = " These are the closest to the threshold." if len(ordered) > _CELLS else ""
    with st.container(gap="xxsmall", key="outcomes"):
        st.caption(f"{failing} of the newest {plural(len(ordered), 'score')} would fail.{closest}")
        with st.container(horizontal=True, gap="xsmall"):
            for summary, score, passes in ordered[first : first + _CELLS]:
                colour, mark = ("green", "✓") if passes else ("red", "✕")
                name = literal(shorten(full_name(summary)))
                st.markdown(f":{colour}-badge[{mark} {score_text(score)}] {name}", width="content")
