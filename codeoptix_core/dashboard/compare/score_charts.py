"""Several submissions' scores. Each chart returns the clicked submission's id and behavior."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from codeoptix_core.dashboard.compare import series
from codeoptix_core.dashboard.widgets import charts, palette
from codeoptix_core.dashboard.widgets.labels import short_labels
from codeoptix_core.dashboard.widgets.text import chart_text, hover_text, shorten
from codeoptix_core.dashboard.widgets.viewport import is_narrow
from codeoptix_core.model.evaluation import Status
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.review.wording import short_score
from codeoptix_core.store.summaries import Score, Summary

Named = Mapping[str, Summary]
_HEIGHT = 320
_RADAR_HEIGHT = 350
_LEGEND_ROW = 20
_ROOM_FOR_LEGEND = 84
_SWARM_WIDTH = 0.7


def behaviors_of(summaries: Sequence[Summary]) -> list[str]:
    return list(dict.fromkeys(score.behavior_name for each in summaries for score in each.scores))


def radar(named: Named, behaviors: Sequence[str]) -> Any:
    """An unscored behavior leaves a gap in the outline, and never a point at zero."""
    figure = go.Figure()
    for index, (name, summary) in enumerate(named.items()):
        scores = by_behavior(summary)
        around = [*behaviors, behaviors[0]]
        figure.add_scatterpolar(
            name=_legend(named)[index],
            theta=[360 * behaviors.index(behavior) / len(behaviors) for behavior in around],
            r=[scores[each].score if each in scores else None for each in around],
            mode="lines+markers",
            line={"color": series.colour(index), "width": 2, "dash": _dash(summary)},
            marker=series.marker(index),
            **clickable([(name, summary, scores.get(behavior)) for behavior in around]),
        )
    side = 56 if is_narrow() else 70
    grid = {"gridcolor": "rgba(139,147,161,0.35)", "showline": False, "ticks": ""}
    figure.update_layout(
        height=_RADAR_HEIGHT + _LEGEND_ROW * len(named),
        margin={"l": side, "r": side, "t": 28, "b": _LEGEND_ROW * (len(named) + 1)},
        dragmode="zoom",  # The only mode in which a polar chart reports a click.
        polar={
            "bgcolor": "rgba(0,0,0,0)",
            # The range runs past 1, to keep the best scores clear of the names.
            "radialaxis": {
                "range": [0, 1.14],
                "tickvals": [0.5, 0.7, 1],
                "tickfont": {"size": 10},
                # Between two spokes, where no point covers them.
                "angle": 90 - 180 / len(behaviors),
                "tickangle": 90 - 180 / len(behaviors),
                **grid,
            },
            "angularaxis": {
                "rotation": 90,
                "direction": "clockwise",
                "tickvals": [360 * index / len(behaviors) for index in range(len(behaviors))],
                "ticktext": [_spoke(name) for name in behaviors],
                **grid,
            },
        },
    )
    return charts.show(figure, key="radar", alt="Each submission's scores, one spoke per behavior")


def _legend(named: Named) -> list[str]:
    return [chart_text(label) for label in short_labels(list(named), 36)]


def _dash(summary: Summary) -> str:
    return "dot" if is_incomplete(summary) else "solid"


def _spoke(behavior: str) -> str:
    name = chart_text(shorten(behavior, 24))
    return name.replace("-", "-<br>") if is_narrow() else name


def is_incomplete(summary: Summary) -> bool:
    return summary.reviewed_verdict is Verdict.INCOMPLETE


def _cell(summary: Summary, score: Score) -> charts.Cell:
    return charts.score_cell(score.status, score.score, summary.reviewed_verdict)


def score_label(summary: Summary, score: Score) -> str:
    is_partial = _cell(summary, score).shade == palette.INCOMPLETE
    return short_score(score.status, score.score) + "?" * is_partial


def _score_cells(named: Named, behaviors: Sequence[str]) -> Any:
    listed = list(named.values())
    cells = {
        (row, behaviors.index(score.behavior_name)): _cell(summary, score)
        for row, summary in enumerate(listed)
        for score in summary.scores
    }
    alt = "Each submission's score for each behavior"
    clicked = charts.heatmap(list(named), behaviors, cells, key="bars", alt=alt)
    return clicked and (listed[clicked[0]].id, behaviors[clicked[1]])


def grouped_bars(named: Named, behaviors: Sequence[str]) -> Any:
    if is_narrow():  # There is no room for so many bars.
        return _score_cells(named, behaviors)
    figure = go.Figure()
    for index, (name, summary) in enumerate(named.items()):
        scores = summary.scores
        heights = [score.score or 0 for score in scores]
        both = {
            "x": [behaviors.index(score.behavior_name) for score in scores],
            "offsetgroup": index,
            "legendgroup": index,
            **clickable([(name, summary, score) for score in scores]),
        }
        figure.add_bar(
            name=_legend(named)[index],
            y=heights,
            text=[score_label(summary, score) for score in scores],
            textposition="outside",
            constraintext="none",
            textfont={"size": 11},
            marker={"color": series.colour(index), "pattern_shape": "/" * is_incomplete(summary)},
            **both,
        )
        # A score of 0 has no bar, so its label takes the click.
        figure.add_scatter(
            y=[height + 0.04 for height in heights],
            mode="markers",
            marker={"color": "rgba(0,0,0,0)", "size": 18},
            showlegend=False,
            **both,
        )
    figure.update_layout(
        height=_HEIGHT,
        margin={"l": 0, "r": 0, "t": 8, "b": _ROOM_FOR_LEGEND},
        barmode="group",
        scattermode="group",
        scattergap=0.14,
        bargap=0.14,
        bargroupgap=0.08,
        barcornerradius=3,
        hovermode="closest",
        xaxis={**charts.named_ticks(behaviors), "range": [-0.5, len(behaviors) - 0.5]},
        yaxis=series.SCORE_AXIS,
    )
    return charts.show(figure, key="bars", alt="Each submission's score, grouped by behavior")


def spread(named: Named, behaviors: Sequence[str]) -> Any:
    """Every submission as a dot on each behavior's row, the best ranked on top."""
    dots = [
        (name, summary, score, score.score, _SWARM_WIDTH * (position / len(named) - 0.5))
        for position, (name, summary) in enumerate(named.items())
        for score in summary.scores
        if score.score is not None
    ]
    # Equal scores hide each other's dots, so each row also has its count.
    scored = Counter(score.behavior_name for _, _, score, _, _ in dots)
    passed = Counter(
        score.behavior_name
        for _, summary, score, _, _ in dots
        if score.status is Status.PASSED and not is_incomplete(summary)
    )
    figure = charts.row_figure(behaviors)
    for row, name in enumerate(behaviors):
        text = f"{passed[name]:,} of {scored[name]:,} pass" if scored[name] else "no scores"
        figure.add_annotation(x=1, xref="paper", y=row, text=text, showarrow=False, xanchor="left")
    figure.add_scatter(
        x=[value for *_, value, _ in dots],
        y=[behaviors.index(score.behavior_name) + offset for _, _, score, _, offset in dots],
        mode="markers",
        marker={
            "size": 8,
            "opacity": 0.7,
            "color": [_cell(summary, score).shade.colour for _, summary, score, _, _ in dots],
        },
        **clickable([dot[:3] for dot in dots]),
    )
    figure.update_layout(
        height=40 + 64 * len(behaviors), margin={"b": 4, "r": 110}, showlegend=False
    )
    figure.update_xaxes(series.SCORE_AXIS, showgrid=True)
    return charts.show(figure, key="spread", alt="The spread of all scores for each behavior")


def by_behavior(summary: Summary) -> dict[str, Score]:
    return {score.behavior_name: score for score in summary.scores}


def clickable(points: Sequence[tuple[str, Summary, Score | None]]) -> dict[str, Any]:
    """What a trace needs to name each point on hover, and to report it when clicked."""
    return {
        "hoverinfo": "text",
        "hovertext": [
            score and hover_text(name, f"{score.behavior_name}: {score_label(summary, score)}")
            for name, summary, score in points
        ],
        "customdata": [(summary.id, score and score.behavior_name) for _, summary, score in points],
        "unselected": series.NO_DIMMING,
    }
