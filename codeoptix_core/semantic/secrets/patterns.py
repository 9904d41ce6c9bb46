"""Looking for many patterns at once, in time that grows only with the text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import re2

from codeoptix_core.semantic.secrets.candidate import Candidate


@dataclass(frozen=True, slots=True)
class Format:
    """A pattern, and the function that judges each of its matches."""

    kind: str
    pattern: str
    read: Callable[[str, "re2._Match"], Candidate | None]


class Formats:
    """One pass says which formats occur at all, and only those are then looked for."""

    def __init__(self, *formats: Format) -> None:
        self._formats = formats
        self._compiled: dict[int, re2._Regexp] = {}

    @cached_property
    def _prefilter(self) -> re2.Set:
        options = re2.Options()
        options.max_mem = 1 << 25  # With less, it keeps forgetting the states that it has built.
        patterns = re2.Set.SearchSet(options)
        for known in self._formats:
            patterns.Add(known.pattern)
        patterns.Compile()
        return patterns

    def find(self, source: bytes) -> Iterator[Candidate]:
        for index in sorted(self._prefilter.Match(source) or ()):
            known = self._formats[index]
            if index not in self._compiled:
                self._compiled[index] = re2.compile(known.pattern.encode())
            for match in self._compiled[index].finditer(source):
                if candidate := known.read(known.kind, match):
                    yield candidate


def value_of(match: "re2._Match", first: int = 1) -> tuple[int, int, str]:
    """Return the start, end and text of the first group, from `first` on, that took part."""
    groups = enumerate(match.groups()[first - 1 :], first)
    group = next(number for number, text in groups if text is not None)
    return match.start(group), match.end(group), match[group].decode(errors="replace")
