"""Scores and counts in words, the same in every report and on every page."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import floor

from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import Severity


def score_text(score: float) -> str:
    """Round down, so that 0.699 is never shown as the 0.70 that it failed to reach."""
    return f"{floor(round(score * 100, 6)) / 100:.2f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    """Join words as in a sentence: `a, b and c`."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def severity_counts(findings: Iterable[Finding]) -> Counter[Severity]:
    return Counter(finding.severity for finding in findings)


def tally(counts: Mapping[Severity, int]) -> str:
    """Count findings, worst first: `1 critical and 2 low findings`."""
    parts = [f"{counts[level]:,} {level}" for level in reversed(Severity) if counts.get(level)]
    if not parts:
        return "no findings"
    return f"{listed(parts)} {'finding' if sum(counts.values()) == 1 else 'findings'}"


def place_text(path: str | None, line: int | None) -> str:
    return ":".join(str(part) for part in (path, line) if part)
