"""A patch shows a file in hunks, which begin and end anywhere, with blank lines between.

Each hunk is made whole by what is written on those blank lines: the heads of the blocks and
brackets that it starts inside, and the ends of those that it leaves open. All are named `_`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

UNSEEN = "_"
_GAP = re.compile(rb"(\A\n+|\n{4,})")
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_MOST_ATTEMPTS = 48


@dataclass(frozen=True, slots=True)
class Completion:
    before: list[bytes]  # Lines.
    after: bytes


# Offers the ways in which a hunk might be made whole, likeliest first.
Completer = Callable[[bytes], Iterable[Completion]]


@dataclass(slots=True)
class Balance:
    """The brackets of a hunk that have no partner in it."""

    unopened: list[re.Match[bytes]] = field(default_factory=list)  # Innermost first.
    unclosed: list[bytes] = field(default_factory=list)

    def add(self, token: re.Match[bytes]) -> None:
        if token[0] in _CLOSERS:
            self.unclosed.append(token[0])
        elif token[0] in _CLOSERS.values() and self.unclosed:
            self.unclosed.pop()
        elif token[0] in _CLOSERS.values():
            self.unopened.append(token)

    @property
    def closers(self) -> bytes:
        return b"".join(_CLOSERS[opener] for opener in reversed(self.unclosed))


def complete(source: bytes, completer: Completer, damage: Callable[[bytes], int]) -> bytes:
    """Complete each hunk in the way that leaves the least `damage`. Lines keep their numbers."""
    pieces = [b"", *_GAP.split(source), b"\n"]  # A gap, a hunk, a gap and so on.
    for index in range(1, len(pieces), 2):
        gap, hunk = pieces[index - 1 : index + 1]
        if not hunk.strip():
            continue
        _, _, best = min(_attempts(hunk, completer, damage))
        # The gap's first line ends the previous hunk, if there is one.
        room = gap.count(b"\n") - (2 if pieces[index - 2].strip() else 0)
        before = best.before[-room:] if room > 0 else []
        pieces[index - 1] = gap[: len(gap) - len(before)] + _as_lines(before)
        pieces[index + 1] = b"\n" + best.after + pieces[index + 1][1:]
    return b"".join(pieces)


def _attempts(
    hunk: bytes, completer: Completer, damage: Callable[[bytes], int]
) -> Iterator[tuple[int, int, Completion]]:
    for rank, completion in enumerate(islice(completer(hunk), _MOST_ATTEMPTS)):
        left = damage(b"%b%b\n%b\n" % (_as_lines(completion.before), hunk, completion.after))
        yield left, rank, completion
        if not left:
            return


def _as_lines(lines: list[bytes]) -> bytes:
    return b"".join(line + b"\n" for line in lines)
