"""What a change did to each file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum

Span = tuple[int, int]  # A first and a last line.
_Numbered = Sequence[tuple[int, str]]
# Matching can take the square of the lines, so a larger rewrite is shown as one replacement.
_MOST_PAIRS = 100_000_000


class ChangeKind(StrEnum):
    ADDED = "added"
    EDITED = "edited"
    RENAMED = "renamed"
    DELETED = "deleted"


@dataclass(frozen=True, slots=True)
class RemovedLine:
    number: int  # In the earlier version.
    before: int  # The line of the later version that it stood above.
    text: str


@dataclass(frozen=True, slots=True)
class FileChange:
    """The added lines are the file's own, so only their numbers are kept."""

    path: str
    kind: ChangeKind
    added: tuple[Span, ...] = ()
    removed: tuple[RemovedLine, ...] = ()
    old_path: str | None = None  # If it was renamed.

    @property
    def added_lines(self) -> frozenset[int]:
        return lines_in(self.added)

    @property
    def added_count(self) -> int:
        return sum(last - first + 1 for first, last in self.added)

    def old_line(self, line: int) -> int | None:
        """Give a line's number in the earlier version, or None if the change added it."""
        if any(first <= line <= last for first, last in self.added):
            return None
        added_above = sum(last - first + 1 for first, last in self.added if last < line)
        return line - added_above + sum(each.before <= line for each in self.removed)


@dataclass(frozen=True, slots=True)
class Diff:
    """A change: the two versions as a reviewer would name them, and the files that differ."""

    base: str | None
    head: str | None
    files: tuple[FileChange, ...]


def lines_in(spans: Iterable[Span]) -> frozenset[int]:
    return frozenset(line for first, last in spans for line in range(first, last + 1))


def spans_of(lines: Iterable[int]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for line in sorted(lines):
        if spans and spans[-1][1] == line - 1:
            spans[-1] = (spans[-1][0], line)
        else:
            spans.append((line, line))
    return tuple(spans)


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def compare(
    before: str, after: str, *, skip_blank: bool = False
) -> tuple[tuple[Span, ...], tuple[RemovedLine, ...]]:
    """Give the lines added and removed. In a patch's files a blank line may be an unseen one."""
    old, new = (
        [pair for pair in enumerate(split_lines(text), 1) if pair[1] or not skip_blank]
        for text in (before, after)
    )
    added: list[int] = []
    removed: list[RemovedLine] = []
    for gone, come in _edits(old, new):
        added += (number for number, _ in new[come])
        if come.stop > come.start or not come.start:
            place = new[come.start][0] if new else 1
        else:
            place = new[come.start - 1][0] + 1
        removed += (RemovedLine(number, place, text) for number, text in old[gone])
    return spans_of(added), tuple(removed)


def _edits(old: _Numbered, new: _Numbered) -> Iterator[tuple[slice, slice]]:
    """Yield each stretch of old lines with the stretch of new ones that replaced it."""
    a, b = [text for _, text in old], [text for _, text in new]
    start = _common_length(a, b)
    tail = _common_length(a[start:][::-1], b[start:][::-1])
    a, b = a[start : len(a) - tail], b[start : len(b) - tail]
    if len(a) * len(b) > _MOST_PAIRS:
        yield slice(start, start + len(a)), slice(start, start + len(b))
        return
    for tag, a_start, a_end, b_start, b_end in SequenceMatcher(None, a, b).get_opcodes():
        if tag != "equal":
            yield slice(start + a_start, start + a_end), slice(start + b_start, start + b_end)


def _common_length(a: Sequence[str], b: Sequence[str]) -> int:
    pairs = enumerate(zip(a, b, strict=False))
    return next((index for index, (x, y) in pairs if x != y), min(len(a), len(b)))
