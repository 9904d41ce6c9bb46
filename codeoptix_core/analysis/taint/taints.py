"""Where a value came from, and what has been done to make it safe."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from codeoptix_core.languages.tree import Module, Node


class Origin(StrEnum):
    REQUEST = "request"
    MODEL = "model"
    COMMAND_LINE = "command-line"
    DECLARED = "declared"  # Its name says that it is untrusted.
    ARCHIVE = "archive"
    PARAMETER = "parameter"
    UNKNOWN = "unknown"
    PASSWORD = "password"
    SECRET = "secret"
    SECRET_FILE = "secret-file"
    ENVIRONMENT = "environment"
    STACK_TRACE = "stack-trace"
    ERROR = "error"  # An exception that nobody foresaw, whose text was not written for users.
    WEAK_RANDOM = "weak-random"
    CUSTOM = "custom"


UNTRUSTED = frozenset({Origin.REQUEST, Origin.MODEL, Origin.COMMAND_LINE, Origin.DECLARED})
UNCERTAIN = frozenset({Origin.PARAMETER, Origin.UNKNOWN})
# What an unknown call makes from a credential, such as a hash or a client, is not the credential.
CREDENTIALS = frozenset({Origin.PASSWORD, Origin.SECRET})
# Worth running a callee again for.
FOLLOWED = frozenset(Origin) - UNCERTAIN - CREDENTIALS - {Origin.ERROR}

EVERY_KIND = frozenset({"*"})
_MAX_TAINTS = 8
_MAX_PATH = 8


class Step(NamedTuple):
    module: Module
    node: Node
    note: str
    previous: Step | None = None


class Taint(NamedTuple):
    """`root` and `path` say which piece of input this is, so that a check cleans only that piece.

    The path holds the keys and attributes read, and `(name` for each call that changed the value.
    """

    origin: Origin
    root: str
    step: Step
    path: tuple[object, ...] = ()
    cleaned: frozenset[str] = frozenset()  # The kinds of sink that it can no longer harm.

    def through(self, part: object) -> Taint:
        origin, root, step, path, cleaned = self
        return Taint(origin, root, step, (*path, part), cleaned) if len(path) < _MAX_PATH else self

    def at(self, module: Module, node: Node, note: str) -> Taint:
        return Taint(self.origin, self.root, Step(module, node, note, self.step), *self[3:])

    @property
    def calls(self) -> list[str]:
        return [part[1:] for part in self.path if type(part) is str and part.startswith("(")]

    @property
    def selection(self) -> tuple[object, ...]:
        """The path up to the first call."""
        calls = self.calls
        return self.path[: self.path.index(f"({calls[0]}")] if calls else self.path

    @property
    def steps(self) -> list[Step]:
        found = [self.step]
        while earlier := found[-1].previous:
            found.append(earlier)
        return found[::-1]


Taints = tuple[Taint, ...]
# What checks have shown: for a root and a path, the kinds of sink that it cannot harm.
Facts = Mapping[tuple[str, tuple[object, ...]], frozenset[str]]


def union(first: Taints, second: Taints) -> Taints:
    if not first or not second or first is second:
        return first or second
    distinct = {(t.origin, t.root, t.path, t.cleaned): t for t in (*second, *first)}
    merged = list(distinct.values())
    if len(merged) > _MAX_TAINTS:
        merged.sort(key=lambda taint: (taint.origin in UNCERTAIN, len(taint.cleaned)))
    return tuple(merged[:_MAX_TAINTS])


def cleaned_for(taints: Iterable[Taint], kinds: frozenset[str]) -> Taints:
    """Apply a sanitizer or a check. It makes input safe, but a secret stays a secret."""
    kept = []
    for taint in taints:
        if "*" not in kinds:
            kept.append(taint._replace(cleaned=taint.cleaned | kinds))
        elif taint.origin not in UNTRUSTED | UNCERTAIN | {Origin.ARCHIVE}:
            kept.append(taint)
    return tuple(kept)


def vetted(taints: Taints, facts: Facts) -> Taints:
    for (root, path), kinds in facts.items():
        covered = [t for t in taints if t.root == root and t.path[: len(path)] == path]
        if covered:
            taints = (*(t for t in taints if t not in covered), *cleaned_for(covered, kinds))
    return taints


def both(first: Facts, second: Facts) -> Facts:
    """Return what is known when two sets of facts hold."""
    if not first or not second:
        return first or second
    return {**first, **{key: kinds | first.get(key, kinds) for key, kinds in second.items()}}


def either(first: Facts, second: Facts) -> Facts:
    """Return what is known when at least one set of facts holds."""
    if first is second:
        return first
    common = {}
    for key, kinds in first.items():
        if other := second.get(key):
            common[key] = other if "*" in kinds else kinds if "*" in other else kinds & other
    return common
