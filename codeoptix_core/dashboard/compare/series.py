"""How the lines and bars of one chart are told apart: by colour, and by shape too."""

from typing import Any

# None of these is a severity's or a band's colour, so that no series reads as good or bad.
_STYLES = (
    ("#4c6ef5", "circle"),
    ("#12a5b0", "square"),
    ("#c558c9", "diamond"),
    ("#a07d4e", "triangle-up"),
    ("#7d8899", "cross"),
    ("#f08aa8", "star"),
)
MOST_SERIES = len(_STYLES)
SCORE_AXIS = {"range": [-0.04, 1.08], "tickvals": [0, 0.5, 0.7, 0.9, 1], "zeroline": False}
# A click leads to another page, so there is no selection to show.
NO_DIMMING = {"marker": {"opacity": 1}}


def colour(index: int) -> str:
    return _STYLES[index % MOST_SERIES][0]


def marker(index: int, size: int = 10) -> dict[str, Any]:
    return {"color": colour(index), "symbol": _STYLES[index % MOST_SERIES][1], "size": size}
