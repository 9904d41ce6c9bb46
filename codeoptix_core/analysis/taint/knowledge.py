"""What is known of each language's libraries, read from the files in `libraries/`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from codeoptix_core.analysis.taint.patterns import Patterns
from codeoptix_core.analysis.taint.taints import Origin

Table = Mapping[str, Any]
_NO_KINDS: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Sink:
    kind: str
    # Positions from 0 and keyword names; `self` is the receiver, and `*` is every argument.
    arguments: tuple[int | str, ...]


@dataclass(frozen=True)
class Callee:
    """All that the data says of one function."""

    source: Origin | None
    effect: str | None
    sanitizes: frozenset[str]
    sinks: tuple[Sink, ...]

    @cached_property
    def is_unknown(self) -> bool:
        return not (self.source or self.effect or self.sanitizes or self.sinks)


def _listed(table: Table) -> list[tuple[str, str]]:
    return [(pattern, meaning) for meaning, patterns in table.items() for pattern in patterns]


class Knowledge:
    def __init__(self, data: Table) -> None:
        self.frameworks = frozenset(data.get("frameworks", ()))
        self.globals = frozenset(data.get("globals", ()))
        self.aliases: Mapping[str, str] = data.get("aliases", {})
        self.sources = Patterns((p, Origin(origin)) for p, origin in _listed(data["sources"]))
        self._effects = Patterns(_listed(data["effects"]))
        self._sanitizers = Patterns(_listed(data["sanitizers"]))
        self._sinks = Patterns(
            (pattern, Sink(kind, tuple(int(a) if a.isdigit() else a for a in arguments.split())))
            for kind, calls in data["sinks"].items()
            for pattern, arguments in calls.items()
        )

    def sanitized_by(self, name: str, written: str = "") -> frozenset[str]:
        kinds = self._sanitizers.matching(name, written)
        return frozenset(" ".join(kinds).split()) if kinds else _NO_KINDS

    def callee(self, name: str, written: str) -> Callee:
        sources = self.sources.matching(f"{name}()", f"{written}()")
        return Callee(
            next(iter(sources), None),
            next(iter(self._effects.matching(name, written)), None),
            self.sanitized_by(name, written),
            tuple(self._sinks.matching(name, written)),
        )


@cache
def library_knowledge(language: str) -> Knowledge:
    return Knowledge(library_data(language))


def library_data(language: str) -> Table:
    name = "python" if language == "python" else "javascript"
    path = Path(__file__).with_name("libraries") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
