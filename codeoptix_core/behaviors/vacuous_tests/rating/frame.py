"""Control flow within one call of a test, a helper or a callback."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import count
from typing import Any

from codeoptix_core.analysis.constants import constant
from codeoptix_core.analysis.flow import Flow
from codeoptix_core.analysis.names import Definition
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import Suite
from codeoptix_core.behaviors.vacuous_tests.rating import (
    assertions,
    expressions,
    failures,
    promises,
    stores,
)
from codeoptix_core.behaviors.vacuous_tests.rating.checks import check
from codeoptix_core.behaviors.vacuous_tests.rating.conditions import (
    FALSE,
    NONE,
    negation,
    truth_of,
)
from codeoptix_core.behaviors.vacuous_tests.rating.trial import Asked, Cover, Outcome, Trial
from codeoptix_core.behaviors.vacuous_tests.rating.values import (
    CODE,
    OWN,
    SHARED,
    Closure,
    Value,
    constant_of,
    identical,
    is_intact,
    unknown,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node

_ASSUMED = "<assumed>"  # A variable of its own, so that it branches and merges like the others.
_UNCOVERED = nullcontext()
_MAX_DEPTH = 6
_BINDINGS = frozenset({tree.Assign, tree.Function, tree.Class, tree.Import})
_MAX_CALLS = 100
_NOT_EXPECTED = re.compile(r"AssertionError|failureException|should|never|expected|must not", re.I)


class Frame(Flow[Value]):
    def __init__(self, trial: Trial, suite: Suite, parent: Frame | None = None) -> None:
        super().__init__({_ASSUMED: NONE})
        self.trial = trial
        self.suite = suite
        self.parent = parent
        self.is_python = suite.module.language == "python"
        self.is_callback = False  # Whether something other than the test decides when it runs.
        self.awaits_error = False  # Whether this part runs only if an error happens to be raised.
        self.expects_error = False  # Whether a `raise` here is meant to be caught.
        self.volatile: set[str] = set()  # Names that an inner function assigns.
        self.has_failing_exit = False  # Whether a branch that left early did so by failing.
        self.definitions: dict[str, Node] = {}  # Its own functions and classes.
        self.results: list[Value] = []
        self.asked = Asked()
        self._tested: dict[Node, Value] = {}
        self._last_tested = NONE
        self._handlers = 0  # How many are running.
        self._attempt_may_pass = self._attempt_is_inert = False

    def enter(
        self,
        closure: Closure,
        arguments: Sequence[Value] = (),
        keywords: Mapping[str, Value] | None = None,
        is_callback: bool = False,
    ) -> Value:
        """Follow a call of a function that belongs to the tests, and return its result."""
        trial, function = self.trial, closure.function
        if function in trial.stack:
            # Under a name that it has taken over, a checker may be calling the real one.
            trial.is_cut_short |= function.name.startswith("assert")
            return unknown()
        if len(trial.stack) >= _MAX_DEPTH or trial.calls_followed >= _MAX_CALLS:
            trial.is_cut_short = True
            return unknown()
        callee = Frame(trial, closure.suite, closure.frame)
        callee.is_callback = self.is_callback or is_callback
        callee.awaits_error, callee.expects_error = self.awaits_error, self.expects_error
        stores.bind_parameters(callee, closure, arguments, keywords)
        if not callee.is_python:  # JavaScript lets a function be used above its declaration.
            for node in function.body:
                if type(node) is tree.Function:
                    callee.evaluate(node)
        trial.calls_followed += 1
        trial.stack.append(function)
        callee.run(function.body)
        trial.stack.pop()
        if trial.is_skipped and not (callee.reachable or callee.results or callee.is_callback):
            self.reachable = False
        results = [*callee.results, NONE] if callee.reachable else callee.results or [unknown()]
        return results[0] if len(results) == 1 else Value("either", None, (*results,), SHARED)

    def release(self, values: Iterable[Value], hands_over: bool = True) -> None:
        """Let other code have the values: it may call any function in them, and change the rest."""
        pending, seen = list(values), set()
        while pending:
            value = pending.pop()
            if value.origin is CODE or value.op in ("constant", "parameter") or value in seen:
                continue
            if value.op == "signal" and hands_over:
                self.trial.imply(Outcome.WEAK)
            seen.add(value)
            if value.op == "function" and value.label.function not in self.trial.released:
                value.origin = SHARED
                self.trial.released.add(value.label.function)
                self.enter(value.label, is_callback=True)
            if value.origin is OWN or value.op == "either":
                pending += value.parts
                if hands_over and value.op != "name":
                    value.origin = SHARED

    def look_up(self, name: str) -> Value:
        frame: Frame | None = self
        while frame:
            if (value := frame.variables.get(name)) is not None:
                if name in frame.volatile and value.op != "function":
                    return unknown()
                if frame is self or frame.is_callback or not self.is_callback:
                    return value
                return self._captured(name, value)
            frame = frame.parent
        return self.trial.surroundings.look_up(self, name)

    def _captured(self, name: str, value: Value) -> Value:
        """A callback may run at any time, so it knows little of the test's variables."""
        if value.op in ("function", "signal", "self", "context", "name"):
            return value
        self.release([value])
        return Value("outer", name, (value,), SHARED, self.trial.moment)

    def definition_of(self, name: Node) -> Node | None:
        """Return the function or class of the tests that a name stands for."""
        if type(name) is tree.Name and name.id in self.definitions:
            return self.definitions[name.id]
        symbol = self.trial.surroundings.names.resolve(self.suite.module, name)
        is_support = isinstance(symbol, Definition) and self.trial.surroundings.is_test_file(
            symbol.module
        )
        return symbol.node if is_support and isinstance(symbol, Definition) else None

    def assumptions(self) -> list[Value]:
        """Return the conditions known to hold here, as long as nothing can have changed them."""
        latest = self.variables.get(_ASSUMED, NONE)
        return list(latest.parts) if latest.moment == self.trial.effects else []

    def guard(self) -> Value | None:
        """Return the latest condition that had to hold for this place to be reached."""
        return next(reversed(self.variables.get(_ASSUMED, NONE).parts), None)

    def covered(self, cover: Cover | None) -> AbstractContextManager[None]:
        """Within the block, a failed check goes unseen, if there is a cover."""
        return self._covered(cover) if cover else _UNCOVERED

    @contextmanager
    def _covered(self, cover: Cover) -> Iterator[None]:
        self.trial.covers.append(cover)
        yield
        self.trial.covers.pop()

    def evaluate(self, node: Node) -> Value:
        return expressions.EVALUATORS.get(type(node), expressions.other)(self, node)

    def evaluate_test(self, test: Node) -> Value:
        """Evaluate a condition, and remember its calls in case a check repeats them."""
        asked, was_noting = self.asked, self.asked.is_noting
        if asked.effects != self.trial.effects:
            asked.calls.clear()
        asked.is_noting = True
        value = self.evaluate(test)
        asked.is_noting, asked.effects = was_noting, self.trial.effects
        return value

    def assign(self, target: Node, value: Value) -> None:
        self.asked.calls.clear()
        stores.assign(self, target, value)

    def join(self, first: Value, second: Value) -> Value:
        if first.op == "assumed" or second.op == "assumed":
            return NONE
        for value in (first, second):
            if value.op == "overwritten":
                return value
        if first.op == "constant" and identical(first, second):
            return first
        # Which of the two it is may be for the code to decide.
        return Value("either", parts=(first, second), origin=SHARED)

    def constant(self, value: Value) -> Any:
        return constant_of(value)

    def truth(self, value: Value) -> bool | None:
        self._last_tested = value
        truth = truth_of(value)
        self.trial.decisions += truth is not None
        return truth

    def assume(self, test: Node, outcome: bool) -> None:
        if outcome or test not in self._tested:
            self._tested[test] = self._last_tested
        known = self._tested[test] if outcome else negation(self._tested[test])
        parts = (*self.assumptions()[-2:], known)
        self.variables[_ASSUMED] = Value("assumed", parts=parts, moment=self.trial.effects)

    def element(self, iterable: Value) -> Value | None:
        if constant_of(iterable) in ("", ()) or iterable.op == "emptied":
            return None
        if is_intact(iterable) and len(iterable.parts) == 1:
            return iterable.parts[0]
        self.trial.tables.append(iterable)
        return Value("element", parts=(iterable,))

    def caught(self, handler: tree.Handler) -> Value:
        return Value("exception", origin=SHARED)

    def returned(self, node: tree.Return, value: Value | None) -> None:
        self.results.append(value or NONE)
        if value and node.value:
            assertions.note_unused(self, node.value, value, is_returned=True)

    def run(self, body: Iterable[Node]) -> None:
        trial = self.trial
        for node in body:
            if not self.reachable:
                return
            trial.moment += 1
            is_inside = trial.statement.start <= node.start < trial.statement.end
            if len(trial.stack) == 1 or (is_inside and self.suite.module is trial.module):
                trial.statement = node
            if type(node) in expressions.EVALUATORS:
                self._run_expression(node)
            else:
                super().run((node,))

    def _run_expression(self, node: Node) -> None:
        cover = None if self.is_python else promises.why_too_late(self, node)
        if type(node) is tree.Comprehension and node.kind == "generator":
            cover = failures.UNCONSUMED
        if cover:
            with self.covered(cover):
                value = self.evaluate(node)
        else:
            value = self.evaluate(node)
        if type(node) not in _BINDINGS:
            assertions.note_unused(self, node, value, is_returned=False)

    def run_loop(
        self, enter: Callable[[], bool | None], body: list[Node], otherwise: list[Node]
    ) -> None:
        """Go round again only if the first round met a condition that a later one may not."""
        rounds, decisions = count(), self.trial.decisions

        def enter_if_open() -> bool | None:
            return enter() if next(rounds) == 0 or self.trial.decisions != decisions else False

        super().run_loop(enter_if_open, body, otherwise)

    def run_assert(self, node: tree.Assert) -> None:
        condition = promises.unawaited(node.test, self.evaluate(node.test))
        if condition.op != "checked":
            check(self, condition)

    def run_raise(self, node: tree.Raise) -> None:
        raised = self.evaluate(node.value) if node.value else None
        if node.value and raised and (raised.op != "exception" or not self._handlers):
            text = self.suite.module.text(node.value)
            if failures.is_skip(node.value):
                self.trial.is_skipped = True
            elif _NOT_EXPECTED.search(text) or not (self.is_callback or self.expects_error):
                check(self, FALSE)
        self.reachable = False

    def run_attempt(self, node: tree.Try) -> None:
        checks_before, expected_error = len(self.trial.checks), self.expects_error
        self.expects_error |= self.is_python and bool(node.handlers)
        with self.covered(failures.why_swallowed(self, node)):
            self.run(node.body)
        self.expects_error = expected_error
        self._attempt_may_pass = self.reachable and len(self.trial.checks) == checks_before
        self._attempt_is_inert = all(type(each) is tree.Jump for each in node.body)

    def run_handler(self, handler: tree.Handler) -> None:
        if self._attempt_is_inert:
            self.reachable = False
        awaited_error = self.awaits_error
        self.awaits_error |= self._attempt_may_pass
        self._handlers += 1
        super().run_handler(handler)
        self._handlers -= 1
        self.awaits_error = awaited_error

    def run_with(self, node: tree.With) -> None:
        trial, replaced, expected_error = self.trial, set(self.trial.replaced), self.expects_error
        expectations, cover = [], None
        for item in node.items:
            value = self.evaluate(item.value)
            cover = cover or failures.why_suppressed(self, item.value, value)
            if value.op == "expectation":
                expectations.append(value)
            if item.target:
                self.assign(item.target, value)
        before, touches = dict(self.variables), trial.touches
        self.expects_error |= bool(expectations)
        with self.covered(cover):
            self.run(node.body)
        self.expects_error, trial.replaced = expected_error, replaced
        trial.effects += 1
        trial.moment += 1
        ends_in_raise = bool(node.body) and type(node.body[-1]) is tree.Raise
        # A context manager may swallow an exception, and so cut its block short.
        if self.reachable or ends_in_raise:
            self.merge([before, self.variables])
        for expectation in expectations:
            trial.statement = node if len(trial.stack) == 1 else trial.statement
            is_staged = len(node.items) == 1 and (
                ends_in_raise or trial.touches == touches or _ends_in_failure(node)
            )
            assertions.settle_expectation(self, expectation, is_staged)


def _ends_in_failure(node: tree.With) -> bool:
    last = node.body[-1] if node.body else None
    return type(last) is tree.Assert and constant(last.test) is False
