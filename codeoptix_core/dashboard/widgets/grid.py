"""Where the cells of a chart go: in a table or, on a phone, wrapped under each row's name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

Place = tuple[int, int]  # A row and a column.

_CHARACTERS_ACROSS = 54  # Of a phone's chart.
_MOST_ACROSS = 3
_NAME_HEIGHT = 0.7  # As a share of a line of cells.


@dataclass(frozen=True, slots=True)
class Grid:
    """Positions on a chart's axes, where a cell is 1 wide and 1 high."""

    centres: Mapping[Place, tuple[float, float]]
    across: int
    # The rest is for a wrapped grid: each row's name and bar, and the bottom of the last row.
    names: Sequence[float] = ()
    bars: Sequence[float] = ()
    depth: float = 0


def table(places: Sequence[Place], columns: int) -> Grid:
    return Grid({(row, column): (column, row) for row, column in places}, columns)


def wrapped(places: Sequence[Place], rows: int, longest_text: int, *, with_bars: bool) -> Grid:
    """Put as many cells on a line as leaves room for `longest_text` characters in each."""
    across = max(1, min(_MOST_ACROSS, _CHARACTERS_ACROSS // (longest_text + 2)))
    most = max(Counter(row for row, _ in places).values(), default=1)
    across = ceil(most / ceil(most / across))  # Four cells go as two and two, not three and one.
    centres, names, bars, depth = {}, [], [], 0.0
    for row in range(rows):
        depth += _NAME_HEIGHT
        names.append(depth)
        own = sorted(place for place in places if place[0] == row)
        for index, place in enumerate(own):
            centres[place] = (index % across, depth + index // across + 0.5)
        depth += ceil(len(own) / across)
        if with_bars:
            bars.append(depth + 0.4)
            depth += 0.8
    return Grid(centres, across, names, bars, depth)
