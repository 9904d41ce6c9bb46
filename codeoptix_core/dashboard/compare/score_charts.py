"""Several submissions' scores. Each chart returns the clicked submission's id and behavior."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from codeoptix_core.dashboard import charts, palette
from codeoptix_core.dashboard.compare import series
from codeoptix_core.dashboard.text import chart_text, hover_text, shorten
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.scoring import band_of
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
            name=chart_text(shorten(name, 28)),
            theta=[360 * behaviors.index(behavior) / len(behaviors) for behavior in around],
            r=[scores[each].score if each in scores else None for each in around],
            mode="lines+markers",
            line={"color": series.colour(index), "width": 2},
            marker=series.marker(index),
            **clickable([(name, summary.id, scores.get(behavior)) for behavior in around]),
        )
    grid = {"gridcolor": "rgba(139,147,161,0.35)", "showline": False, "ticks": ""}
    figure.update_layout(
        height=_RADAR_HEIGHT + _LEGEND_ROW * len(named),
        margin={"l": 70, "r": 70, "t": 28, "b": _LEGEND_ROW * (len(named) + 1)},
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
                "ticktext": [chart_text(shorten(name, 24)) for name in behaviors],
                **grid,
            },
        },
    )
    return charts.show(figure, key="radar", alt="Each submission's scores, one spoke per behavior")


def grouped_bars(named: Named, behaviors: Sequence[str]) -> Any:
    figure = go.Figure()
    for index, (name, summary) in enumerate(named.items()):
        scores = summary.scores
        heights = [score.score or 0 for score in scores]
        both = {
            "x": [behaviors.index(score.behavior_name) for score in scores],
            "offsetgroup": index,
            "legendgroup": index,
            **clickable([(name, summary.id, score) for score in scores]),
        }
        figure.add_bar(
            name=chart_text(shorten(name, 28)),
            y=heights,
            text=[short_score(score.status, score.score) for score in scores],
            textposition="outside",
            constraintext="none",
            textfont={"size": 11},
            marker={"color": series.colour(index)},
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
        (name, summary.id, score, score.score, _SWARM_WIDTH * (position / len(named) - 0.5))
        for position, (name, summary) in enumerate(named.items())
        for score in summary.scores
        if score.score is not None
    ]
    # Equal scores hide each other's dots, so each row also has its count.
    scored = Counter(score.behavior_name for _, _, score, _, _ in dots)
    passed = Counter(s.behavior_name for _, _, s, _, _ in dots if s.status is Status.PASSED)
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
            "color": [palette.BAND_SHADES[band_of(value)].colour for *_, value, _ in dots],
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


def clickable(points: Sequence[tuple[str, int, Score | None]]) -> dict[str, Any]:
    """What a trace needs to name each point on hover, and to report it when clicked."""
    return {
        "hoverinfo": "text",
        "hovertext": [
            score
            and hover_text(name, f"{score.behavior_name}: {short_score(score.status, score.score)}")
            for name, _, score in points
        ],
        "customdata": [(id_, score and score.behavior_name) for _, id_, score in points],
        "unselected": series.NO_DIMMING,
    }
