"""The figures that pages share. Names go in raw: they are escaped here, and may repeat."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# Plotly uses pandas once it is in sys.modules, even while another session is still importing it.
import pandas  # noqa: F401
import plotly.graph_objects as go
import streamlit as st

from codeoptix_core.dashboard import palette
from codeoptix_core.dashboard.palette import Shade
from codeoptix_core.dashboard.text import chart_text, hover_text, severity_label, shorten
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.scoring import band_of
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS, Severity
from codeoptix_core.review.wording import score_text

_ROW_HEIGHT = 36
_TOP_MARGIN = 28
_LEGEND_HEIGHT = 36
_LEGEND_BELOW = {
    "orientation": "h",
    "traceorder": "normal",
    "x": 1,
    "xanchor": "right",
    "y": 0,
    "yanchor": "bottom",
    "yref": "container",
}


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    shade: Shade
    hover: str = ""
    ink: str = palette.INK


def show(figure: go.Figure, *, key: str, alt: str) -> Any:
    """Draw a figure in the house style. Return the `customdata` of the clicked point, or None."""
    figure.update_layout(
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        dragmode=False,
        legend=_LEGEND_BELOW,
    )
    figure.update_xaxes(fixedrange=True)
    figure.update_yaxes(fixedrange=True)
    # A click leads elsewhere, so nothing is dimmed for not having been clicked.
    figure.update_traces(unselected={"marker": {"opacity": 1}}, selector={"type": "bar"})
    event = st.plotly_chart(
        figure,
        key=key,
        alt=alt,
        on_select="rerun",
        selection_mode="points",
        config={"displayModeBar": False},
    )
    points = event["selection"]["points"]
    return points[0].get("customdata") if points else None


def row_figure(rows: Sequence[str]) -> go.Figure:
    """Start a figure with one row per name, first on top. Traces give the row's index as y."""
    figure = go.Figure()
    figure.update_layout(
        height=_TOP_MARGIN + _ROW_HEIGHT * len(rows) + _LEGEND_HEIGHT,
        margin={"l": 0, "r": 0, "t": _TOP_MARGIN, "b": _LEGEND_HEIGHT},
        showlegend=True,
        barcornerradius=4,
        xaxis={"side": "top", "zeroline": False},
        yaxis={**named_ticks(rows), "range": [len(rows) - 0.5, -0.5]},
    )
    return figure


def heatmap(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Mapping[tuple[int, int], Cell],
    *,
    key: str,
    alt: str,
    legend: Sequence[Shade] = palette.SCORE_SHADES,
) -> tuple[int, int] | None:
    """Draw cells by (row, column), and return the clicked one. `legend` orders their shades."""
    figure = row_figure(rows)
    figure.update_layout(barmode="overlay", legend={"itemclick": False, "itemdoubleclick": False})
    headings = [_wrapped(name) for name in columns]
    figure.update_xaxes(named_ticks(columns), ticktext=headings, range=[-0.5, len(columns) - 0.5])
    # Each cell is a bar, because Streamlit reports no clicks on plotly's own heatmap.
    for shade in dict.fromkeys([*legend, *(cell.shade for cell in cells.values())]):
        places = [place for place, cell in cells.items() if cell.shade == shade]
        figure.add_bar(
            name=chart_text(shade.label),
            showlegend=bool(shade.label),
            orientation="h",
            y=[row for row, _ in places],
            base=[column - 0.485 for _, column in places],
            x=[0.97] * len(places),
            width=0.88,
            marker={"color": palette.soft(shade.colour), "line": {"width": 0}},
            textfont={"color": [cells[place].ink for place in places], "size": 13},
            text=[chart_text(cells[place].text) for place in places],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hoverinfo="text",
            hovertext=[hover_text(rows[r], columns[c], cells[r, c].hover) for r, c in places],
            customdata=places,
        )
    clicked = show(figure, key=key, alt=alt)
    return (clicked[0], clicked[1]) if clicked else None


def score_cell(status: Status, score: float | None) -> Cell:
    if status is Status.ERROR:
        return Cell("✕ error", palette.ERROR, "The check itself failed")
    if score is None:
        return Cell("n/a", palette.NOT_APPLICABLE, "Nothing could be checked")
    band = band_of(score)
    mark = "✓" if status is Status.PASSED else "✕"
    return Cell(f"{mark} {score_text(score)}", palette.BAND_SHADES[band], f"{status}, {band}")


def stacked_bars(
    rows: Sequence[str],
    series: Mapping[Shade, Sequence[int]],
    *,
    key: str,
    alt: str,
    marks: Sequence[str] | None = None,
    beside: bool = False,
) -> tuple[int, int] | None:
    """Draw each series' count per row, and return the clicked (row, series).

    `marks` has a symbol for each series, which tells its segments apart without colour. A chart
    that stands `beside` another with the same rows leaves out their names.
    """
    figure = row_figure(rows)
    figure.update_yaxes(showticklabels=not beside)
    figure.update_layout(barmode="stack", uniformtext={"minsize": 11, "mode": "hide"})
    totals = [sum(counts) for counts in zip(*series.values(), strict=True)]
    longest = max(totals, default=0)
    # Beside other rows, a single finding should not fill the width.
    figure.update_xaxes(visible=False, range=[0, max(longest, 1 if len(rows) == 1 else 5)])
    for row in (row for row, total in enumerate(totals) if not total):
        figure.add_annotation(
            x=0, y=row, text="none", showarrow=False, xanchor="left", font_color=palette.GREY
        )
    for index, (shade, counts) in enumerate(series.items()):
        mark = f"{marks[index]} " if marks else ""
        filled = [row for row, count in enumerate(counts) if count]
        figure.add_bar(
            name=chart_text(shade.label),
            orientation="h",
            y=filled,
            x=[counts[row] for row in filled],
            width=0.62,
            marker={"color": shade.colour, "line": {"width": 0}},
            textfont={"color": palette.ink_on(shade.colour), "size": 13},
            text=[f"{mark}{counts[row]:,}" for row in filled],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hoverinfo="text",
            hovertext=[hover_text(rows[row], f"{shade.label}: {counts[row]:,}") for row in filled],
            customdata=[(row, index) for row in filled],
        )
    clicked = show(figure, key=key, alt=alt)
    return (clicked[0], clicked[1]) if clicked else None


def severity_bars(
    rows: Sequence[str],
    counts: Sequence[Mapping[Severity, int]],
    *,
    key: str,
    alt: str,
    beside: bool = False,
) -> tuple[int, Severity] | None:
    """Draw each row's findings, gravest first, and return the clicked row and severity."""
    order = list(reversed(Severity))
    series = {
        Shade(severity_label(severity), SEVERITY_COLOURS[severity]): [
            row.get(severity, 0) for row in counts
        ]
        for severity in order
    }
    marks = [SEVERITY_MARKS[severity] for severity in order]
    clicked = stacked_bars(rows, series, key=key, alt=alt, marks=marks, beside=beside)
    return (clicked[0], order[clicked[1]]) if clicked else None


def named_ticks(names: Sequence[str]) -> dict[str, Any]:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [chart_text(shorten(name, 44)) for name in names],
        "tickfont": {"size": 13},
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }


def _wrapped(name: str) -> str:
    return "<br>".join(map(chart_text, textwrap.wrap(shorten(name), 18)))
