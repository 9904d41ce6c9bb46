"""The state of one call of a test, a helper or a callback. `Interpreter` runs it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol

from codeoptix_core.dataflow.assertions import ops
from codeoptix_core.dataflow.assertions.conditions import (
    NONE,
)
from codeoptix_core.dataflow.assertions.conventions import conventions_for
from codeoptix_core.dataflow.assertions.trace import (
    ConditionCache,
    ExecutionTrace,
    Outcome,
    Suppression,
)
from codeoptix_core.dataflow.assertions.values import (
    CODE,
    OWN,
    SHARED,
    Closure,
    Scope,
    SymbolicValue,
    unknown,
)
from codeoptix_core.dataflow.flow import Flow
from codeoptix_core.languages import language_for, tree
from codeoptix_core.languages.testing import Suite
from codeoptix_core.languages.tree import Node
from codeoptix_core.semantic.symbols import Definition

ASSUMED = "<assumed>"  # A variable of its own, so that it branches and merges like the others.
_UNSUPPRESSED = nullcontext()


class Environment(Protocol):
    """What a test finds outside its own functions."""

    def look_up(self, frame: CallFrame, name: str) -> SymbolicValue: ...

    def attribute(self, frame: CallFrame, owner: SymbolicValue, name: str) -> SymbolicValue: ...

    def intercepts(self, owner: SymbolicValue, name: str) -> bool: ...

    def is_test_file(self, module: tree.Module) -> bool: ...

    def shows(self, module: tree.Module, pattern: bytes) -> bool: ...

    def fixed_truth(self, frame: CallFrame, node: Node) -> bool | None: ...


class CallFrame(Flow[SymbolicValue]):
    def __init__(
        self,
        environment: Environment,
        trace: ExecutionTrace,
        suite: Suite,
        parent: Scope | None = None,
    ) -> None:
        super().__init__({ASSUMED: NONE})
        self.trace = trace
        self.suite = suite
        self.parent = parent
        self.environment = environment
        self.language = language_for(suite.module)
        self.conventions = conventions_for(self.language)
        self.is_callback = False  # Whether something other than the test decides when it runs.
        self.awaits_error = False  # Whether this part runs only if an error happens to be raised.
        self.expects_error = False  # Whether a `raise` here is meant to be caught.
        self.volatile: set[str] = set()  # Names that an inner function assigns.
        self.has_failing_exit = False  # Whether a branch that left early did so by failing.
        self.definitions: dict[str, Node] = {}  # Its own functions and classes.
        self.results: list[SymbolicValue] = []
        self.condition_cache = ConditionCache()

    @abstractmethod
    def enter(
        self,
        closure: Closure,
        arguments: Sequence[SymbolicValue] = (),
        keywords: Mapping[str, SymbolicValue] | None = None,
        is_callback: bool = False,
    ) -> SymbolicValue:
        """Follow a call of a function that belongs to the tests, and return its result."""

    def escape(self, values: Iterable[SymbolicValue], hands_over: bool = True) -> None:
        """Let other code have the values: it may call any function in them, and change the rest."""
        pending, seen = list(values), set()
        while pending:
            value = pending.pop()
            if value.origin is CODE or value.op in (ops.CONSTANT, ops.PARAMETER) or value in seen:
                continue
            if value.op == ops.SIGNAL and hands_over:
                self.trace.imply(Outcome.WEAK)
            seen.add(value)
            if value.op == ops.FUNCTION and value.label.function not in self.trace.escaped:
                value.origin = SHARED
                self.trace.escaped.add(value.label.function)
                self.enter(value.label, is_callback=True)
            if value.origin is OWN or value.op == ops.EITHER:
                pending += value.parts
                if hands_over and value.op != ops.NAME:
                    value.origin = SHARED

    def look_up(self, name: str) -> SymbolicValue:
        frame: Scope | None = self
        while frame:
            if (value := frame.variables.get(name)) is not None:
                if name in frame.volatile and value.op != ops.FUNCTION:
                    return unknown()
                if frame is self or frame.is_callback or not self.is_callback:
                    return value
                return self._captured(name, value)
            frame = frame.parent
        return self.environment.look_up(self, name)

    def _captured(self, name: str, value: SymbolicValue) -> SymbolicValue:
        """A callback may run at any time, so it knows little of the test's variables."""
        if value.op in (ops.FUNCTION, ops.SIGNAL, ops.SELF, ops.CONTEXT, ops.NAME):
            return value
        self.escape([value])
        return SymbolicValue(ops.OUTER, name, (value,), SHARED, self.trace.moment)

    def definition_of(self, name: Node) -> Node | None:
        """Return the function or class of the tests that a name stands for."""
        if type(name) is tree.Name and name.id in self.definitions:
            return self.definitions[name.id]
        symbol = self.trace.program.symbols.resolve(self.suite.module, name)
        is_support = isinstance(symbol, Definition) and self.environment.is_test_file(symbol.module)
        return symbol.node if is_support and isinstance(symbol, Definition) else None

    def assumptions(self) -> list[SymbolicValue]:
        """Return the conditions known to hold here, as long as nothing can have changed them."""
        latest = self.variables.get(ASSUMED, NONE)
        return list(latest.parts) if latest.moment == self.trace.effects else []

    def guard(self) -> SymbolicValue | None:
        """Return the latest condition that had to hold for this place to be reached."""
        return next(reversed(self.variables.get(ASSUMED, NONE).parts), None)

    def suppressed_by(self, suppression: Suppression | None) -> AbstractContextManager[None]:
        """Within the block, a failed check goes unseen, if a suppression is given."""
        return self._suppressed_by(suppression) if suppression else _UNSUPPRESSED

    @contextmanager
    def _suppressed_by(self, suppression: Suppression) -> Iterator[None]:
        self.trace.suppressions.append(suppression)
        yield
        self.trace.suppressions.pop()

    def evaluate_test(self, test: Node) -> SymbolicValue:
        """Evaluate a condition, and remember its calls in case a check repeats them."""
        cache, was_recording = self.condition_cache, self.condition_cache.is_recording
        if cache.effects != self.trace.effects:
            cache.calls.clear()
        cache.is_recording = True
        value = self.evaluate(test)
        cache.is_recording, cache.effects = was_recording, self.trace.effects
        return value
