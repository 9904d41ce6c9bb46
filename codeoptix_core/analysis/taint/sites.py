"""The places in a run that a rule can watch, and what it reports from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import re2

from codeoptix_core.analysis.taint.knowledge import Sink
from codeoptix_core.analysis.taint.patterns import Patterns
from codeoptix_core.analysis.taint.taints import Origin, Taint
from codeoptix_core.analysis.taint.values import Value
from codeoptix_core.languages.tree import Call, Function, Module, Node
from codeoptix_core.languages.walking import shape
from codeoptix_core.model.finding import Finding, Rule, TraceStep

if TYPE_CHECKING:
    from codeoptix_core.analysis.taint.interpreter import Interpreter

# A function: its file and where it starts.
Place = tuple[str, int]
_MAX_TRACE = 12
_MAX_MARKED_LINES = 20
_REMEMBERED_LABELS = 50_000


@dataclass(frozen=True, slots=True)
class Hit:
    finding: Finding
    # The function whose parameter this is about. If it has callers, their hits say more.
    unless_called: Place | None = None


@dataclass(slots=True)
class Site:
    frame: Interpreter
    node: Node

    def report(self, rule: Rule, message: str, taint: Taint | None = None, **details: Any) -> None:
        """Report a finding here. `details` are its other fields, such as `confidence`."""
        module, node = self.frame.module, self.node
        line, owner = module.line(node), None
        trace: list[TraceStep] = []
        if taint:
            steps = taint.steps
            trace = [TraceStep(s.module.path, s.module.line(s.node), s.note) for s in steps]
            trace = [*trace[:1], *trace[1:][-_MAX_TRACE:], TraceStep(module.path, line, rule.title)]
            if taint.origin is Origin.PARAMETER:
                owner = self.frame.analysis.parameter_owners.get(steps[0].node)
        finding = rule.finding(
            message,
            path=module.path,
            line=line,
            end_line=min(_last_line(module, node), line + _MAX_MARKED_LINES),
            trace=tuple(trace),
            anchor=f"{self.frame.function_name} {shape(node)}",
            **details,
        )
        self.frame.summary.hits.append(Hit(finding, owner))


def _last_line(module: Module, node: Node) -> int:
    """The body of a callback is no part of the call that it is handed to."""
    callbacks = (arg for arg in node.args if type(arg) is Function) if type(node) is Call else ()
    return next(map(module.line, callbacks), module.end_line(node))


@dataclass(slots=True)
class CallSite(Site):
    name: str  # Resolved as far as it can be, as in `subprocess.run`.
    written: str
    receiver: Value
    args: list[Value]
    keywords: dict[str, Value]
    decorated: Function | None = None  # For a decorator that is written without arguments.
    method: str = field(init=False)

    def __post_init__(self) -> None:
        self.method = self.name.rpartition(".")[2]

    def argument(self, *keys: int | str) -> Value | None:
        """Return the first that is given of these positions and keywords."""
        return next(iter(self.arguments(keys)), None)

    def arguments(self, keys: Iterable[int | str] = "*") -> list[Value]:
        if keys == "*":
            return [*self.args, *self.keywords.values()]
        found = []
        for key in keys:
            if isinstance(key, int):
                found += self.args[key : key + 1]
            elif key == "*":
                found += [*self.args, *self.keywords.values()]
            elif key == "self":
                found.append(self.receiver)
            elif option := self.option(key):
                found.append(option)
        return found

    def option(self, name: str) -> Value | None:
        """Return a keyword argument, or in JavaScript a property of an options object."""
        if name in self.keywords or self.frame.is_python:
            return self.keywords.get(name)
        return next(filter(None, ((arg.items or {}).get(name) for arg in self.args)), None)

    def is_set(self, name: str, value: object) -> bool:
        option = self.option(name)
        return option is not None and option.const == value


@dataclass(slots=True)
class StoreSite(Site):
    """A value given a name: `x`, `a.x` (attributes and keys), `f().x` (keywords) or `{}.x`."""

    label: str
    value: Value
    key: Value | None = None  # When it is not constant, the label ends in `?`.


@dataclass(slots=True)
class CompareSite(Site):
    """Two values tested for equality."""

    left: Value
    right: Value


@dataclass(slots=True)
class ReturnSite(Site):
    value: Value


CallCheck = Callable[[CallSite], None]
SinkCheck = Callable[[CallSite, Value], None]


@dataclass(frozen=True)
class Watch:
    event: str
    subjects: tuple[str, ...]
    check: Callable[..., None] = field(compare=False)


def _watching(event: str, subjects: tuple[str, ...]) -> Callable[[Callable[..., None]], Watch]:
    return lambda check: Watch(event, subjects, check)


def on_sink(*kinds: str) -> Callable[[SinkCheck], Watch]:
    """Watch each argument that the library data lists under these kinds of sink."""
    return _watching("sink", kinds)


def on_call(*patterns: str) -> Callable[[CallCheck], Watch]:
    """Watch calls and decorators by name, spelt as in `patterns.py`."""
    return _watching("call", patterns)


def on_store(label_regex: str) -> Callable[[Callable[[StoreSite], None]], Watch]:
    """Watch values that are given a label which this RE2 pattern finds, in either case."""
    return _watching("store", (label_regex,))


def on_text_handed_over(check: SinkCheck) -> Watch:
    """Watch tainted, built text as it goes into a call of which nothing is known."""
    return Watch("text", (), check)


def on_compare(check: Callable[[CompareSite], None]) -> Watch:
    return Watch("compare", (), check)


def on_return(check: Callable[[ReturnSite], None]) -> Watch:
    return Watch("return", (), check)


class Watchers:
    """The watches of a set of rules, indexed so that a site nobody watches costs one look-up."""

    def __init__(self, watches: Iterable[Watch]) -> None:
        self._watches = list(watches)
        self._calls = Patterns((p, w.check) for w in self._of("call") for p in w.subjects)
        self._stores = self._of("store")
        self._labels = re2.Set.SearchSet()
        for watch in self._stores:
            self._labels.Add(f"(?i){watch.subjects[0]}".encode())
        self._labels.Compile()
        self.of_call = self._calls.matching
        self.of_store = lru_cache(_REMEMBERED_LABELS)(self._of_store)
        self.of_text = [watch.check for watch in self._of("text")]
        self.of_compare = [watch.check for watch in self._of("compare")]
        self.of_return = [watch.check for watch in self._of("return")]

    def _of(self, event: str) -> list[Watch]:
        return [watch for watch in self._watches if watch.event == event]

    def _of_store(self, label: str) -> list[Callable[[StoreSite], None]]:
        matching = self._labels.Match(label.encode(errors="replace")) or ()
        return [self._stores[index].check for index in sorted(matching)]

    def of_sink(self, sink: Sink) -> list[SinkCheck]:
        return [watch.check for watch in self._of("sink") if sink.kind in watch.subjects]


def surest(hits: Iterable[Hit]) -> list[Finding]:
    """Keep one finding for each rule and line: the surest, and of those the shortest flow."""
    best: dict[tuple[object, ...], Finding] = {}
    for finding in sorted((hit.finding for hit in hits), key=_preference):
        best.setdefault((finding.rule, finding.path, finding.line), finding)
    return list(best.values())


def _preference(finding: Finding) -> tuple[int, int, int]:
    return -finding.confidence.rank, -finding.severity.rank, len(finding.trace)
