"""Scores and counts in words, the same in every report and on every page."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import floor

from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import Severity


def score_text(score: float) -> str:
    """Round down, so that 0.699 is never shown as the 0.70 that it failed to reach."""
    return f"{floor(round(score * 100, 6)) / 100:.2f}"


def percent(share: float) -> str:
    """Round down, so that 100% means all."""
    return f"{floor(round(share * 100, 6))}%"


def short_score(status: Status, score: float | None) -> str:
    if score is not None:
        return score_text(score)
    return "error" if status is Status.ERROR else "n/a"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    """Join words as in a sentence: `a, b and c`."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def severity_counts(findings: Iterable[Finding]) -> Counter[Severity]:
    return Counter(finding.severity for finding in findings)


def tally(counts: Mapping[Severity, int], noun: str = "finding") -> str:
    """Count findings, worst first: `1 critical and 2 low findings`."""
    parts = [f"{counts[level]:,} {level}" for level in reversed(Severity) if counts.get(level)]
    if not parts:
        return f"no {noun}s"
    return f"{listed(parts)} {noun}{'' if sum(counts.values()) == 1 else 's'}"


def cell_at(line: int, cells: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """Give the cell that a notebook's line is in, and the line within that cell."""
    first_line, cell = cells[max(0, bisect_right(cells, line, key=lambda cell: cell[0]) - 1)]
    return cell, line - first_line + 1


def place_text(path: str | None, line: int | None, cells: Sequence[tuple[int, int]] = ()) -> str:
    """Name a line as an editor shows it, which in a notebook is within one of its `cells`."""
    if line and cells:
        return "{}, cell {}, line {}".format(path, *cell_at(line, cells))
    return ":".join(str(part) for part in (path, line) if part)
