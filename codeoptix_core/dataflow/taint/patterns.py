"""Names of library members, as the data files and the rules spell them.

`subprocess.{run,call}` lists alternatives, and `()` is the result of a call. `*` stands for any
text, and a leading `*.` for any object or none. The last part must be spelt out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")
_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


def _expanded(pattern: str) -> Iterator[str]:
    if braces := _ALTERNATIVES.search(pattern):
        for choice in braces[1].split(","):
            yield from _expanded(pattern[: braces.start()] + choice + pattern[braces.end() :])
    else:
        yield pattern


def _fits(name: str, parts: list[str]) -> bool:
    """Match the text around a pattern's stars. `fnmatch` would compile a regex for each pattern."""
    if not (name.startswith(parts[0]) and name.endswith(parts[-1])):
        return False
    position = len(parts[0])
    for part in parts[1:]:
        if (position := name.find(part, position)) < 0:
            return False
        position += len(part)
    return True


class Patterns(Generic[Meaning]):
    def __init__(self, entries: Iterable[tuple[str, Meaning]] = ()) -> None:
        self.by_last_part: dict[str, list[tuple[str, Meaning]]] = defaultdict(list)
        for pattern, meaning in entries:
            for each in _expanded(pattern):
                self.by_last_part[each.rpartition(".")[2]].append((each, meaning))

    def matching(self, name: str, written: str = "") -> list[Meaning]:
        """Match a resolved name. A pattern that starts with `*` may match the written one too."""
        found = []
        for pattern, meaning in self.by_last_part.get(name.rpartition(".")[2], ()):
            if pattern[0] == "*":
                parts = pattern.lower().split("*")
                matches = _fits(f".{name}".lower(), parts) or _fits(f".{written}".lower(), parts)
            else:
                matches = _fits(name, pattern.split("*")) if "*" in pattern else name == pattern
            if matches and meaning not in found:
                found.append(meaning)
        return found
