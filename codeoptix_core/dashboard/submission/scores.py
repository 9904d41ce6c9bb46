"""One submission's scores against their thresholds, and where its findings lie."""

from collections import Counter, defaultdict

import plotly.graph_objects as plotly
import streamlit as st

from codeoptix_core.behaviors.registry import BUILT_IN, create_behavior
from codeoptix_core.dashboard.widgets import charts, palette
from codeoptix_core.dashboard.widgets.navigation import Page, go
from codeoptix_core.dashboard.widgets.text import hover_text
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.scoring import BAND_FLOORS
from codeoptix_core.model.severity import Severity
from codeoptix_core.review.review import Review
from codeoptix_core.review.verdict import charged
from codeoptix_core.review.wording import score_text
from codeoptix_core.store import Store, triage
from codeoptix_core.store.summaries import Summary

_FILES_SHOWN = 8


def against_thresholds(summary: Summary) -> None:
    title = "Scores of the change" if summary.is_change else "Scores"
    with st.card(title, caption="A behavior passes when its bar reaches the threshold."):
        alt = "Each behavior's score against its threshold and the score bands"
        if clicked := charts.show(_score_figure(summary), key="thresholds", alt=alt):
            behavior = summary.scores[clicked[0]].behavior_name
            go(Page.EVIDENCE, submission=summary.id, behavior=behavior)
        scored = {score.behavior_name for score in summary.scores}
        absent = (name for name in BUILT_IN if name not in scored)
        if not_run := [name for name in absent if create_behavior(name).is_enabled()]:
            st.caption(f"Not run on this submission: {', '.join(not_run)}.")


def _score_figure(summary: Summary) -> plotly.Figure:
    scores, verdict = summary.scores, summary.reviewed_verdict
    figure = charts.row_figure([score.behavior_name for score in scores])
    _add_bands(figure)
    cells = [charts.score_cell(score.status, score.score, verdict) for score in scores]
    figure.add_bar(
        orientation="h",
        y=list(range(len(scores))),
        x=[score.score or 0 for score in scores],
        width=0.5,
        marker_color=[cell.shade.colour for cell in cells],
        hoverinfo="text",
        hovertext=[hover_text(cell.text, cell.hover) for cell in cells],
        customdata=[[row] for row in range(len(scores))],
        showlegend=False,
    )
    for row, cell in enumerate(cells):
        figure.add_annotation(
            x=1, y=row, text=cell.text, showarrow=False, xanchor="left", xshift=8, font_size=13
        )
    scored = {row: score for row, score in enumerate(scores) if score.score is not None}
    thresholds = {row: score.threshold for row, score in scored.items()}
    _add_marks(figure, "Threshold", thresholds, {"symbol": "line-ns-open", "size": 20})
    reviewed = {
        row: score.reviewed_score
        for row, score in scored.items()
        if score.reviewed_score is not None and score.reviewed_score != score.score
    }
    _add_marks(figure, "After triage", reviewed, {"symbol": "circle", "size": 12})
    whole = {
        row: score.whole_score
        for row, score in scored.items()
        if score.whole_score is not None and score.whole_score != score.score
    }
    _add_marks(figure, "Whole project", whole, {"symbol": "diamond-open", "size": 10})
    return figure


def _add_bands(figure: plotly.Figure) -> None:
    ceilings = [1.0, *BAND_FLOORS.values()]
    middles = []
    for (band, floor), ceiling in zip(BAND_FLOORS.items(), ceilings, strict=False):
        colour = palette.BAND_SHADES[band].colour
        figure.add_shape(
            type="rect",
            x0=floor,
            x1=ceiling,
            y0=0,
            y1=1,
            yref="paper",
            fillcolor=colour,
            opacity=0.1,
            line_width=0,
            layer="below",
        )
        middles.append((floor + ceiling) / 2)
    middles[0] = 1.0  # The narrowest band's name would run into the next one's on a phone.
    names = [band.capitalize() for band in BAND_FLOORS]
    figure.update_xaxes(range=[0, 1], tickvals=middles, ticktext=names, showgrid=False, tickangle=0)
    figure.update_layout(margin_r=60)


def _add_marks(
    figure: plotly.Figure, name: str, values: dict[int, float], marker: dict[str, object]
) -> None:
    figure.add_scatter(
        name=name,
        mode="markers+text" if name == "After triage" else "markers",
        x=list(values.values()),
        y=list(values),
        marker={**marker, "color": palette.INDIGO, "line_width": 2},
        text=[score_text(value) for value in values.values()],
        textposition="middle left",
        hovertemplate=f"{name}: %{{text}}<extra></extra>",
        customdata=[[row] for row in values],
        cliponaxis=False,
    )


def by_file(store: Store, summary: Summary, evaluation: Evaluation) -> None:
    standing = Review(evaluation, triage=triage.current(store, summary.id)).after_triage
    counts: dict[str | None, Counter[Severity]] = defaultdict(Counter)
    for result in standing.results:
        for finding in charged(result).counted_findings:
            counts[finding.path][finding.severity] += 1
    worst = sorted(counts, key=lambda path: [-counts[path][level] for level in reversed(Severity)])
    paths = worst[:_FILES_SHOWN]
    extent = f"The worst {len(paths)} of {len(worst):,} files. " if paths != worst else ""
    title = "New findings by file" if summary.is_change else "Findings by file"
    with st.card(title, caption=f"{extent}Click a bar to see its evidence."):
        if not paths:
            st.markdown(":gray[No file has a finding that counts.]")
            return
        names = [path or "(no particular file)" for path in paths]
        alt = "Findings by severity in each file, worst first"
        rows = [counts[path] for path in paths]
        if clicked := charts.severity_bars(names, rows, key="files", alt=alt):
            row, severity = clicked
            go(Page.EVIDENCE, submission=summary.id, path=paths[row], severity=severity)
