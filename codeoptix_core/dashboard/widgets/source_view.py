"""Syntax-coloured source, scrolled to its marked lines."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pygments
import streamlit as st
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, find_lexer_class_for_filename

from codeoptix_core.dashboard.widgets import components, palette
from codeoptix_core.model.diff import FileChange, RemovedLine, spans_of, split_lines
from codeoptix_core.model.source import SourceFile
from codeoptix_core.reports.literal import message_parts
from codeoptix_core.review.wording import cell_at, place_text

# Colouring takes about a second for 10,000 lines, so a long file opens at an excerpt.
_EXCERPT_LINES = 2000
_LONGEST_LINE = 1000
_CONTEXT = 3
Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Note:
    """A message to show under a line."""

    line: int
    note: str
    colour: str


def source_view(
    file: SourceFile,
    first: int | None = None,
    last: int | None = None,
    *,
    key: str,
    change: FileChange | None = None,
    notes: Sequence[Note] = (),
    others: Collection[int] = (),
    colour: str = palette.BLUE,
    height: int = 420,
) -> None:
    """Show a file, whose secrets must be masked already, with lines `first` to `last` marked.

    `others` are further lines to mark.
    With a `change`, it opens on the lines that changed, with those that were removed among them.
    """
    lines = split_lines(file.text)
    marked = {*(range(first, (last or first) + 1) if first else ()), *others}
    viewer = st.container()
    shown: Sequence[int] = range(1, len(lines) + 1)
    if change and (change.added or change.removed):
        near = _near(change, [*marked, *(note.line for note in notes)], len(lines))
        if len(near) < len(shown) and not st.toggle("Show the whole file", key=f"{key}-whole"):
            shown = near
    if len(shown) > _EXCERPT_LINES and not st.toggle(f"Show all {len(shown):,} lines", key=key):
        start = max(0, bisect_left(shown, min(marked, default=0)) - _EXCERPT_LINES // 2)
        shown = shown[start : start + _EXCERPT_LINES]
    renamed = f" (was {change.old_path})" if change and change.old_path else ""
    data = {
        "title": place_text(file.path, first, file.cells) + renamed,
        "rows": list(_rows(file, lines, shown, marked, change, notes)),
        "colour": colour,
        "height": height,
    }
    with viewer:
        components.mount("source_view", data=data, key=f"{key}-source")


def _near(change: FileChange, others: Sequence[int], length: int) -> list[int]:
    lines = {*change.added_lines, *(line.before for line in change.removed), *others}
    near = {line + step for line in lines for step in range(-_CONTEXT, _CONTEXT + 1)}
    return sorted(line for line in near if 1 <= line <= length)


def _rows(
    file: SourceFile,
    lines: list[str],
    shown: Sequence[int],
    marked: Collection[int],
    change: FileChange | None,
    notes: Sequence[Note],
) -> Iterator[Row]:
    cells = dict(file.cells)
    # A notebook's text is its Python cells.
    lexer_path = "cells.py" if cells else file.path
    added = change.added_lines if change else file.added_lines or frozenset()
    removed = _removed_rows(lexer_path, change.removed if change else ())
    notes_at = _by_line(
        (note.line, {"note": message_parts(note.note), "colour": note.colour}) for note in notes
    )
    previous = 0 if change else next(iter(shown), 1) - 1
    for number, html in _coloured_lines(lexer_path, lines, shown):
        is_known = file.added_lines is None or number in added or html or number in marked
        if not is_known:  # A patch says nothing about this line.
            yield from removed.get(number, ())
            continue
        if number in cells:
            yield {"divider": f"Cell {cells[number]}"}
        elif number - previous > (1 if file.added_lines is None else 3):
            yield {"divider": "⋯"}
        yield from removed.get(number, ())
        previous = number
        yield {
            "number": cell_at(number, file.cells)[1] if cells else number,
            "html": html,
            "marked": number in marked,
            "sign": "+" if number in added else " ",
        }
        yield from notes_at.get(number, ())
    yield from removed.get(len(lines) + 1, ())


def _removed_rows(path: str, removed: Sequence[RemovedLine]) -> dict[int, list[Row]]:
    shown = removed[:_EXCERPT_LINES]
    coloured = _coloured(path, "\n".join(_clipped(line.text) for line in shown))
    rows = _by_line(
        (line.before, {"number": line.number, "html": html, "sign": "-"})
        for line, html in zip(shown, coloured, strict=False)
    )
    if more := len(removed) - len(shown):
        rows[shown[-1].before].append({"divider": f"{more:,} more removed lines are not shown."})
    return rows


def _by_line(rows: Iterable[tuple[int, Row]]) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for line, row in rows:
        found[line].append(row)
    return found


def _coloured_lines(path: str, lines: list[str], shown: Sequence[int]) -> Iterator[tuple[int, str]]:
    """Colour each stretch by itself, so that a string cut off in one cannot run into the next."""
    for first, last in spans_of(shown):
        text = "\n".join(map(_clipped, lines[first - 1 : last]))
        yield from zip(range(first, last + 1), _coloured(path, text), strict=False)


def _clipped(line: str) -> str:
    line = line.replace("\r", " ")
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} …"


@lru_cache(maxsize=64)
def _coloured(path: str, text: str) -> list[str]:
    """Give each line as escaped HTML."""
    lexer = find_lexer_class_for_filename(path) or TextLexer
    html = pygments.highlight(f"{text}\n", lexer(stripnl=False), HtmlFormatter(nowrap=True))
    return html.split("\n")
