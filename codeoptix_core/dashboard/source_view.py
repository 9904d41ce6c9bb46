"""Syntax-coloured source, scrolled to its marked lines."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import pygments
import streamlit as st
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, find_lexer_class_for_filename

from codeoptix_core.dashboard import components, palette
from codeoptix_core.model.source import SourceFile
from codeoptix_core.review.changes import code_diff
from codeoptix_core.review.wording import place_text

# Colouring takes about a second for 10,000 lines, so a long file opens at an excerpt.
_EXCERPT_LINES = 2000
_LONGEST_LINE = 1000


def source_view(
    file: SourceFile,
    first: int | None = None,
    last: int | None = None,
    *,
    key: str,
    colour: str = palette.BLUE,
    height: int = 420,
) -> None:
    """Show a file, whose secrets must be masked already, with lines `first` to `last` marked."""
    lines = file.text.removesuffix("\n").split("\n")
    marked = range(first, (last or first) + 1) if first else range(0)
    viewer = st.container()
    shown = range(1, len(lines) + 1)
    if len(lines) > _EXCERPT_LINES and not st.toggle(f"Show all {len(lines):,} lines", key=key):
        start = max(0, min(marked.start, len(lines)) - _EXCERPT_LINES // 2)
        shown = shown[start : start + _EXCERPT_LINES]
    data = {
        "title": place_text(file.path, first, file.cells),
        "rows": list(_rows(file, lines, shown, marked)),
        "colour": colour,
        "height": height,
    }
    with viewer:
        components.mount("source_view", data=data, key=f"{key}-source")


def diff_view(path: str, before: str, after: str, *, height: int) -> None:
    """Show what changed between two masked versions of a file."""
    rows: list[dict[str, Any]] = []
    for stretch in code_diff(before, after):
        shown = stretch[: max(0, _EXCERPT_LINES - len(rows))]
        coloured = _coloured(path, "\n".join(_clipped(line.text) for line in shown))
        rows += [{"divider": "⋯"}] if rows else []
        rows += [
            {"number": line.number, "html": html, "sign": line.sign}
            for line, html in zip(shown, coloured, strict=False)
        ]
        if len(shown) < len(stretch):
            rows.append({"divider": f"Only the first {_EXCERPT_LINES:,} lines are shown."})
            break
    data = {"title": path, "rows": rows, "colour": palette.BLUE, "height": height}
    components.mount("source_view", data=data, key="diff")


def _rows(
    file: SourceFile, lines: list[str], shown: range, marked: range
) -> Iterator[dict[str, Any]]:
    cells = dict(file.cells)
    cell_start = max((start for start in cells if start <= shown.start), default=1)
    # A notebook's text is its Python cells.
    lexer_path = "cells.py" if cells else file.path
    coloured = _coloured(lexer_path, "\n".join(_clipped(lines[number - 1]) for number in shown))
    previous = shown.start - 1
    for number, html in zip(shown, coloured, strict=False):
        added = number in (file.added_lines or ())
        if file.added_lines is not None and not (added or html or number in marked):
            continue  # A patch says nothing about this line.
        if number in cells:
            cell_start = number
            yield {"divider": f"Cell {cells[number]}"}
        elif number - previous > 3:
            yield {"divider": "⋯"}
        previous = number
        yield {
            "number": number - cell_start + 1,
            "html": html,
            "marked": number in marked,
            "sign": "+" if added else " ",
        }


def _clipped(line: str) -> str:
    line = line.replace("\r", " ")
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} …"


@lru_cache(maxsize=16)
def _coloured(path: str, text: str) -> list[str]:
    """Give each line as escaped HTML."""
    lexer = find_lexer_class_for_filename(path) or TextLexer
    html = pygments.highlight(f"{text}\n", lexer(stripnl=False), HtmlFormatter(nowrap=True))
    return html.split("\n")
