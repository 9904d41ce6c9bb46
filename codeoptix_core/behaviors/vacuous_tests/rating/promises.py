"""Checks that run too late, or in a promise whose failure nobody hears of."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeoptix_core.analysis.names import Definition
from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.rating import failures
from codeoptix_core.behaviors.vacuous_tests.rating.trial import Cover
from codeoptix_core.behaviors.vacuous_tests.rating.values import SHARED, Value
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import dotted_name, last_name, walk

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame

_CHAINED = frozenset({"then", "catch", "finally"})
# Cypress queues its commands, fake timers run at once, and Angular's wrappers wait by themselves.
_WAITS_BY_ITSELF = rb"\bcy\.|imers|fakeAsync|waitForAsync"
_TOO_LATE = Cover("nothing waits for its check, so the test ends first")


def handled(frame: Frame, node: tree.Call) -> Value | None:
    """Treat `promise.catch(handler)` as the `try` that it is. Return None for any other call."""
    method = node.func
    if type(method) is not tree.Attribute:
        return None
    if method.attr == "allSettled" and node is frame.trial.statement:
        with frame.covered(failures.SWALLOWED):
            frame.release(map(frame.evaluate, node.args))
        return Value("call", parts=(frame.evaluate(method),), origin=SHARED)
    position = {"catch": 0, "then": 1}.get(method.attr)
    if position is None or len(node.args) <= position:
        return None
    handler = frame.evaluate(node.args[position])
    if handler.op == "function":
        swallows = not failures.passes_failure_on(handler.label.function.body)
    else:
        swallows = dotted_name(node.args[position]) in libraries.PRINTERS
    checks_before, awaited_error = len(frame.trial.checks), frame.awaits_error
    with frame.covered(failures.SWALLOWED if swallows else None):
        promise = frame.evaluate(method.value)
    frame.release(map(frame.evaluate, node.args[:position]))
    frame.awaits_error |= len(frame.trial.checks) == checks_before
    frame.release([handler])
    frame.awaits_error = awaited_error
    return Value("call", parts=(Value("attribute", "catch", (promise,)),), origin=SHARED)


def unawaited(node: Node, value: Value) -> Value:
    """Return a promise in place of a value, if `node` calls an async function and does not wait."""
    callee = value.parts[0].label if value.op == "call" else None
    if type(node) is tree.Call and not node.awaited and isinstance(callee, Definition):
        function = callee.node
        if type(function) is tree.Function and function.is_async and not function.decorators:
            return Value("promise", parts=(value,))
    return value


def why_too_late(frame: Frame, statement: Node) -> Cover | None:
    """Say why the checks that a statement starts would not have run by the end of the test."""
    trial, source = frame.trial, frame.suite.module.source
    if len(trial.stack) != 1 or trial.is_planned:
        return None
    call = statement.operand if type(statement) is tree.Unary else statement
    call = statement.value or call if type(statement) is tree.Assign else call
    if type(call) is not tree.Call or call.awaited or not _is_deferred(frame, call):
        return None
    test = trial.stack[0]
    rest = source[statement.end : test.end]
    signals = [name for name, value in frame.variables.items() if value.op == "signal"]
    waits = any(name.encode() in source[statement.start : test.end] for name in signals)
    if (
        waits
        or b"await " in rest
        or b"return " in rest
        or trial.surroundings.shows(frame.suite.module, _WAITS_BY_ITSELF)
    ):
        return None
    return _TOO_LATE


def _is_deferred(frame: Frame, call: tree.Call) -> bool:
    name, module = last_name(call), frame.suite.module
    if name in _CHAINED or name in libraries.TIMERS or name in ("rejects", "doesNotReject"):
        return True
    if name.startswith("to"):  # Vitest waits for such an assertion by itself.
        chain = walk([call.func], into_definitions=False)
        links = {node.attr for node in chain if type(node) is tree.Attribute}
        return not links.isdisjoint(("resolves", "rejects")) and not frame.trial.surroundings.shows(
            module, b"vitest"
        )
    return any(
        type(each) is tree.Function and each.is_async and "await " in module.text(each)
        for each in (call.args if name == "forEach" else [call.func])
    )
