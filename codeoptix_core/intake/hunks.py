"""One hunk of a diff, in any of the ways that git and diff write it."""

import re
from dataclasses import dataclass
from itertools import takewhile

CONTEXT, ADDED, REMOVED = " ", "+", "-"
MALFORMED = "a hunk of the patch is malformed"
_CUT_SHORT = "the patch ends in the middle of a hunk"
_WORD_DIFF = "a word diff does not show every change of white space; use a plain `git diff`"
_COMBINED = "a combined diff shows only part of a merge; use `git diff` against one parent"

_RANGES = re.compile(
    r"(@@+) -(\d{1,12})(?:,(\d{1,12}))?(?: -[\d,]+)* \+(\d{1,12})(?:,(\d{1,12}))? @@"
)
_CONTEXT_RANGE = re.compile(r"(?:\*\*\*|---) (\d{1,12})(?:,\d+)? (?:\*{4}|-{4})")
_WORDS = re.compile(r"(\[-(?:(?!\[-).)*?-\]|\{\+(?:(?!\{\+).)*?\+\})")

Line = tuple[str, str]  # Its mark and its text.


@dataclass(frozen=True, slots=True)
class Hunk:
    """The starts are the numbers of lines above it. `fault` says why it may be read wrongly."""

    old_start: int
    new_start: int
    lines: list[Line]
    fault: str | None = None

    @property
    def old(self) -> list[str]:
        return [text for mark, text in self.lines if mark != ADDED]

    @property
    def new(self) -> list[str]:
        return [text for mark, text in self.lines if mark != REMOVED]

    def reversed(self) -> "Hunk":
        opposite = {ADDED: REMOVED, REMOVED: ADDED, CONTEXT: CONTEXT}
        lines = [(opposite[mark], text) for mark, text in self.lines]
        return Hunk(self.new_start, self.old_start, lines, self.fault)


def unified_hunk(header: str, body: list[str], place: int, *, is_last: bool = False) -> Hunk:
    """Read the lines up to the next header. A hunk with no line numbers is put at `place`."""
    ranges = _RANGES.match(header)
    if not ranges:
        lines, fault = _recounted(body)
        return Hunk(place, place, lines, fault)
    sizes = int(ranges[3] or 1), int(ranges[5] or 1)
    if (parents := len(ranges[1]) - 1) > 1:
        lines, fault = _against_first_parent(body, parents), _COMBINED
    elif "~" in body:
        lines, fault = _from_words(_porcelain_rows(body)), _WORD_DIFF
    elif counted := _counted(body, *sizes):
        lines, fault = counted, None
    elif _is_word_diff(body):
        lines, fault = _from_words([_plain_row(line) for line in body]), _WORD_DIFF
    else:
        lines, fault = _recounted(body)
        read = Hunk(0, 0, lines)
        if is_last and sizes[1] - len(read.new) > max(0, sizes[0] - len(read.old)):
            fault = fault or _CUT_SHORT
    # An empty range is numbered by the line above it.
    old_start, new_start = int(ranges[2]) - bool(sizes[0]), int(ranges[4]) - bool(sizes[1])
    return Hunk(max(0, old_start), max(0, new_start), lines, fault)


def _counted(body: list[str], old: int, new: int) -> list[Line] | None:
    """Give the lines if the header counts them rightly, and no change follows them."""
    lines: list[Line] = []
    rest = iter(body)
    while old > 0 or new > 0:
        line = next(rest, "end")
        mark = line[:1] or CONTEXT  # Editors strip the space from an empty line.
        if mark == "\\":
            continue
        if mark not in (CONTEXT, ADDED, REMOVED):
            return None
        old -= mark != ADDED
        new -= mark != REMOVED
        lines.append((mark, line[1:]))
    after = takewhile(lambda line: line.rstrip() != "--", rest)  # A mail's signature.
    if old or new or any(line.startswith((ADDED, REMOVED)) for line in after):
        return None
    return lines if any(mark != CONTEXT for mark, _ in lines) else None


def _recounted(body: list[str]) -> tuple[list[Line], str | None]:
    """Go by each line's mark, as `git apply --recount` does."""
    body = [line for line in body if not line.startswith("\\ ")]
    filled = [index for index, line in enumerate(body) if line.strip()]
    if len(filled) > 1 and body[filled[-2]].rstrip() == "--" and body[filled[-1]][0].isdigit():
        body = body[: filled[-2]]  # The signature that `git format-patch` writes.
    changes = [index for index, line in enumerate(body) if line.startswith((ADDED, REMOVED))]
    if not changes:
        return [], MALFORMED
    end = changes[-1] + 1
    body = [*body[:end], *takewhile(lambda line: line[:1] in ("", CONTEXT), body[end:])]
    while not body[-1].strip():
        body.pop()
    marks = ("", CONTEXT, ADDED, REMOVED)
    lines = [
        (line[:1] or CONTEXT, line[1:]) if line[:1] in marks else (CONTEXT, line) for line in body
    ]
    return lines, None if all(line[:1] in marks for line in body) else MALFORMED


def _against_first_parent(body: list[str], parents: int) -> list[Line]:
    marked = ((line[:parents].ljust(parents), line[parents:]) for line in body)
    return [
        (marks[0], text)
        for marks, text in marked
        if not marks.strip("+- ") and (marks[0] == REMOVED or REMOVED not in marks)
    ]


def _is_word_diff(body: list[str]) -> bool:
    return any(_WORDS.search(line) for line in body if not line.startswith((ADDED, REMOVED)))


def _plain_row(line: str) -> list[Line]:
    parts = enumerate(_WORDS.split(line))
    return [(part[1], part[2:-2]) if index % 2 else (CONTEXT, part) for index, part in parts]


def _porcelain_rows(body: list[str]) -> list[list[Line]]:
    rows: list[list[Line]] = [[]]
    for line in body:
        if line == "~":
            rows.append([])
        elif line.startswith((CONTEXT, ADDED, REMOVED)):
            rows[-1].append((line[0], line[1:]))
    return rows[:-1]


def _from_words(rows: list[list[Line]]) -> list[Line]:
    lines = []
    for row in rows:
        words = Hunk(0, 0, row)
        old, new = "".join(words.old), "".join(words.new)
        if old == new:
            lines.append((CONTEXT, new))
        else:
            lines += [line for line in ((REMOVED, old), (ADDED, new)) if line[1].strip()]
    return lines


def context_hunk(body: list[str]) -> Hunk:
    """Read what follows a row of stars in `diff -c`: the old lines, then the new ones."""
    starts: list[int] = []
    halves: list[list[Line]] = []
    for line in body:
        if numbered := _CONTEXT_RANGE.match(line):
            starts.append(max(0, int(numbered[1]) - 1))
            halves.append([])
        elif halves and line[:2].rstrip() in ("", "+", "-", "!"):
            halves[-1].append((line[:1] or CONTEXT, line[2:]))
        elif not line.startswith("\\"):
            return Hunk(0, 0, [], MALFORMED)
    if len(halves) != 2:
        return Hunk(0, 0, [], MALFORMED)
    # A half with no change of its own is left out, and is then the other's context.
    old, new = (half[::-1] for half in halves)
    lines = []
    while old or new:
        if old and old[-1][0] != CONTEXT:
            lines.append((REMOVED, old.pop()[1]))
        elif new and new[-1][0] != CONTEXT:
            lines.append((ADDED, new.pop()[1]))
        else:
            shared = [half.pop() for half in (old, new) if half]
            lines.append(shared[0])
    return Hunk(starts[0], starts[1], lines)
