"""The figures that pages share. Names go in raw: they are escaped here, and may repeat."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# Plotly uses pandas once it is in sys.modules, even while another session is still importing it.
import pandas  # noqa: F401
import plotly.graph_objects as go
import streamlit as st

from codeoptix_core.dashboard.widgets import grid, palette
from codeoptix_core.dashboard.widgets.labels import short_labels
from codeoptix_core.dashboard.widgets.palette import Shade
from codeoptix_core.dashboard.widgets.text import chart_text, hover_text, severity_label
from codeoptix_core.dashboard.widgets.viewport import is_narrow
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.scoring import Band, band_of
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS, Severity
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.review.wording import score_text

_GRAVEST_FIRST = list(reversed(Severity))
_GRAVEST_FIRST_MARKS = [SEVERITY_MARKS[severity] for severity in _GRAVEST_FIRST]
SEVERITY_SHADES = {
    severity: Shade(severity_label(severity), SEVERITY_COLOURS[severity])
    for severity in _GRAVEST_FIRST
}
_MOST_WIDE_COLUMNS = 7
_THINNEST_WITH_COUNT = 0.028  # As a share of the figure's width.
_ROW_HEIGHT = 36
_NAME_HEIGHT = 22  # On a phone a row's name is above it, and not beside it.
_WRAPPED_LINE_HEIGHT = 42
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
    """Draw a figure in the house style. Return the `customdata` of a point just clicked."""
    figure.update_layout(
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        legend=_LEGEND_BELOW,
    )
    if is_narrow():
        _fit_to_phone(figure)
    figure.update_xaxes(fixedrange=True)
    figure.update_yaxes(fixedrange=True)
    # A click leads elsewhere, so nothing is dimmed for not having been clicked.
    figure.update_traces(unselected={"marker": {"opacity": 1}}, selector={"type": "bar"})
    # A chart holds on to its click, which would undo Back. So each click brings a fresh chart.
    state, clicks, clicked = st.session_state, f"{key}-clicks", f"{key}-clicked"
    own_key = f"{key}-chart-{state.get(clicks, 0)}"

    def take_click() -> None:
        if points := state[own_key]["selection"]["points"]:
            state[clicked] = points[0].get("customdata")
            state[clicks] = state.get(clicks, 0) + 1

    st.container(key=key).plotly_chart(
        figure,
        key=own_key,
        alt=alt,
        on_select=take_click,
        selection_mode="points",
        config={"displayModeBar": False},
    )
    return state.pop(clicked, None)


def _fit_to_phone(figure: go.Figure) -> None:
    layout = figure.layout
    figure.update_xaxes(tickfont_size=11)
    if layout.meta == "rows":
        names = layout.yaxis.ticktext
        figure.update_yaxes(showticklabels=False, range=[len(names) - 0.65, -0.7])
        _name_rows(figure, names, [row - 0.24 for row in range(len(names))])
        layout.height += _NAME_HEIGHT * len(names)
        for bar in figure.select_traces({"type": "bar"}):
            bar.width = (bar.width or 0.8) * _ROW_HEIGHT / (_ROW_HEIGHT + _NAME_HEIGHT)
    if layout.showlegend is not False:  # It wraps onto more lines.
        layout.legend.update(x=0, xanchor="left", font_size=11)
        layout.height += _LEGEND_HEIGHT
        layout.margin.b += _LEGEND_HEIGHT


def _name_rows(figure: go.Figure, names: Sequence[str], heights: Sequence[float]) -> None:
    above = {"x": 0, "xref": "paper", "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    for name, height in zip(names, heights, strict=True):
        figure.add_annotation(text=name, y=height, font_size=13, **above)


def row_figure(rows: Sequence[str]) -> go.Figure:
    """Start a figure with one row per name, first on top. Traces give the row's index as y."""
    figure = go.Figure()
    figure.update_layout(
        height=_TOP_MARGIN + _ROW_HEIGHT * len(rows) + _LEGEND_HEIGHT,
        margin={"l": 0, "r": 0, "t": _TOP_MARGIN, "b": _LEGEND_HEIGHT},
        meta="rows",
        showlegend=True,
        legend={"itemclick": False, "itemdoubleclick": False},
        barmode="overlay",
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
    figure, _ = _cell_figure(rows, columns, cells, legend, with_bars=False)
    clicked = show(figure, key=key, alt=alt)
    return (clicked[0], clicked[1]) if clicked else None


def scoreboard(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Mapping[tuple[int, int], Cell],
    counts: Sequence[Mapping[Severity, int]],
    *,
    key: str,
    alt: str,
) -> tuple[int, int | Severity] | None:
    """Draw scores, and each row's findings beside them. Return the row, and a column or severity.

    It is one figure, so that its two halves stay in line however the headings wrap.
    """
    figure, layout = _cell_figure(rows, columns, cells, palette.SCORE_SHADES, with_bars=True)
    if layout.bars:
        figure.update_layout(xaxis2={"overlaying": "x"})
    else:
        split = min(0.78, len(columns) / (len(columns) + 3.5))
        figure.update_layout(xaxis_domain=[0, split], xaxis2={"domain": [split + 0.015, 1]})
    _add_stacks(figure, rows, _by_severity(counts), _GRAVEST_FIRST_MARKS, "2", layout.bars)
    match show(figure, key=key, alt=alt):
        case [row, index, "stack"]:
            return row, _GRAVEST_FIRST[index]
        case [row, column]:
            return row, column
    return None


def _cell_figure(
    rows: Sequence[str],
    columns: Sequence[str],
    cells: Mapping[grid.Place, Cell],
    legend: Sequence[Shade],
    *,
    with_bars: bool,
) -> tuple[go.Figure, grid.Grid]:
    figure = row_figure(rows)
    texts = {place: chart_text(cell.text) for place, cell in cells.items()}
    if is_narrow():
        headings = short_labels(columns, 24)
        longest = max(map(len, [*headings, *(cell.text for cell in cells.values())]))
        layout = grid.wrapped(list(cells), len(rows), longest, with_bars=with_bars)
        texts = {at: f"{chart_text(headings[at[1]])}<br><b>{texts[at]}</b>" for at in texts}
        _name_rows(figure, figure.layout.yaxis.ticktext, layout.names)
        figure.update_layout(
            meta="wrapped",
            height=_WRAPPED_LINE_HEIGHT * layout.depth + _LEGEND_HEIGHT,
            margin_t=0,
            xaxis_visible=False,
            yaxis={"visible": False, "range": [layout.depth, 0]},
        )
    else:
        layout = grid.table(list(cells), len(columns))
        width = 18 if len(columns) <= _MOST_WIDE_COLUMNS else 10
        headings = [_wrapped(name, width) for name in short_labels(columns, 36)]
        figure.update_xaxes(named_ticks(columns), ticktext=headings)
    figure.update_xaxes(range=[-0.5, layout.across - 0.5])
    size = 12 if is_narrow() else 13
    # Each cell is a bar, because Streamlit reports no clicks on plotly's own heatmap.
    for shade in dict.fromkeys([*legend, *(cell.shade for cell in cells.values())]):
        places = [place for place, cell in cells.items() if cell.shade == shade]
        figure.add_bar(
            name=chart_text(shade.label),
            showlegend=bool(shade.label),
            orientation="h",
            y=[layout.centres[place][1] for place in places],
            base=[layout.centres[place][0] - 0.485 for place in places],
            x=[0.97] * len(places),
            width=0.88,
            marker={"color": palette.soft(shade.colour), "line": {"width": 0}},
            textfont={"color": [cells[place].ink for place in places], "size": size},
            text=[texts[place] for place in places],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hoverinfo="text",
            hovertext=[hover_text(rows[r], columns[c], cells[r, c].hover) for r, c in places],
            customdata=places,
        )
    return figure, layout


def score_cell(status: Status, score: float | None, verdict: Verdict | None = None) -> Cell:
    """`verdict` is the submission's. A good score for part of the work is not drawn as a pass."""
    if status is Status.ERROR:
        return Cell("✕ error", palette.ERROR, "The check itself failed")
    if score is None:
        return Cell("n/a", palette.NOT_APPLICABLE, "Nothing could be checked")
    if status is Status.PASSED and verdict is Verdict.INCOMPLETE:
        text = f"{verdict.mark} {score_text(score)}"
        return Cell(text, palette.INCOMPLETE, "only for the part that was read")
    band = band_of(score)
    mark = "✓" if status is Status.PASSED else "✕"
    # Under a raised threshold a good score fails, and must not look green.
    is_green = band in (Band.EXCELLENT, Band.GOOD)
    shade = palette.FAILS if is_green and status is Status.FAILED else palette.BAND_SHADES[band]
    return Cell(f"{mark} {score_text(score)}", shade, f"{status}, {band}")


def stacked_bars(
    rows: Sequence[str],
    series: Mapping[Shade, Sequence[int]],
    marks: Sequence[str],
    *,
    key: str,
    alt: str,
) -> tuple[int, int] | None:
    """Draw each series' count per row, and return the clicked (row, series).

    `marks` has a symbol for each series, which tells its segments apart without colour.
    """
    figure = row_figure(rows)
    figure.update_layout(margin_t=0, height=figure.layout.height - _TOP_MARGIN)
    _add_stacks(figure, rows, series, marks)
    clicked = show(figure, key=key, alt=alt)
    return (clicked[0], clicked[1]) if clicked else None


def severity_bars(
    rows: Sequence[str], counts: Sequence[Mapping[Severity, int]], *, key: str, alt: str
) -> tuple[int, Severity] | None:
    """Draw each row's findings, gravest first, and return the clicked row and severity."""
    clicked = stacked_bars(rows, _by_severity(counts), _GRAVEST_FIRST_MARKS, key=key, alt=alt)
    return (clicked[0], _GRAVEST_FIRST[clicked[1]]) if clicked else None


def _by_severity(counts: Sequence[Mapping[Severity, int]]) -> dict[Shade, list[int]]:
    return {
        shade: [row.get(severity, 0) for row in counts]
        for severity, shade in SEVERITY_SHADES.items()
    }


def _add_stacks(
    figure: go.Figure,
    rows: Sequence[str],
    series: Mapping[Shade, Sequence[int]],
    marks: Sequence[str],
    axis: str = "",
    heights: Sequence[float] = (),
) -> None:
    heights = heights or range(len(rows))
    totals = [sum(counts) for counts in zip(*series.values(), strict=True)]
    # Beside other rows, a single finding should not fill the width.
    longest = max([*totals, 1 if len(rows) == 1 else 5])
    figure.layout[f"xaxis{axis}"].update(visible=False, range=[0, longest])
    for row in (row for row, total in enumerate(totals) if not total):
        none = {
            "text": "none found",
            "showarrow": False,
            "xanchor": "left",
            "font_color": palette.GREY,
        }
        figure.add_annotation(x=0, xref=f"x{axis}", y=heights[row], **none)
    left, right = figure.layout[f"xaxis{axis}"].domain or (0, 1)
    room = (right - left) / (3 if is_narrow() else 1)
    starts = [0] * len(rows)
    for index, (shade, counts) in enumerate(series.items()):
        filled = [row for row, count in enumerate(counts) if count]
        figure.add_bar(
            name=chart_text(shade.label),
            xaxis=f"x{axis}",
            orientation="h",
            y=[heights[row] for row in filled],
            base=[starts[row] for row in filled],
            x=[counts[row] for row in filled],
            width=0.62,
            marker={"color": shade.colour, "line": {"width": 0}},
            text=[_label(marks[index], counts[row], room / longest) for row in filled],
            textfont={"color": palette.ink_on(shade.colour), "size": 13},
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hoverinfo="text",
            hovertext=[hover_text(rows[row], f"{shade.label}: {counts[row]:,}") for row in filled],
            customdata=[(row, index, "stack") for row in filled],
        )
        starts = [start + count for start, count in zip(starts, counts, strict=True)]


def _label(mark: str, count: int, unit_width: float) -> str:
    return f"{mark} {count:,}" if count * unit_width >= _THINNEST_WITH_COUNT else mark


def named_ticks(names: Sequence[str]) -> dict[str, Any]:
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [chart_text(label) for label in short_labels(names, 44)],
        "tickfont": {"size": 13},
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }


def _wrapped(name: str, width: int) -> str:
    return "<br>".join(map(chart_text, textwrap.wrap(name, width, break_long_words=width > 10)))
