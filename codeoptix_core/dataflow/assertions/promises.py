"""Checks that run too late, or in a promise whose failure nobody hears of."""

from __future__ import annotations

from codeoptix_core.dataflow.assertions import failures, libraries, ops
from codeoptix_core.dataflow.assertions.frame import CallFrame
from codeoptix_core.dataflow.assertions.trace import Suppression
from codeoptix_core.dataflow.assertions.values import SHARED, SymbolicValue
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import dotted_name, last_name, walk
from codeoptix_core.semantic.symbols import Definition

_CHAINED = frozenset({"then", "catch", "finally"})
# Cypress queues its commands, fake timers run at once, and Angular's wrappers wait by themselves.
_WAITS_BY_ITSELF = rb"\bcy\.|imers|fakeAsync|waitForAsync"
_TOO_LATE = Suppression("nothing waits for its check, so the test ends first")


def handled(frame: CallFrame, node: tree.Call) -> SymbolicValue | None:
    """Treat `promise.catch(handler)` as the `try` that it is. Return None for any other call."""
    method = node.func
    if type(method) is not tree.Attribute:
        return None
    if method.attr == "allSettled" and node is frame.trace.statement:
        with frame.suppressed_by(failures.SWALLOWED):
            frame.escape(map(frame.evaluate, node.args))
        return SymbolicValue(ops.CALL, parts=(frame.evaluate(method),), origin=SHARED)
    position = {"catch": 0, "then": 1}.get(method.attr)
    if position is None or len(node.args) <= position:
        return None
    handler = frame.evaluate(node.args[position])
    if handler.op == ops.FUNCTION:
        swallows = not failures.passes_failure_on(frame, handler.label.function.body)
    else:
        swallows = dotted_name(node.args[position]) in libraries.PRINTERS
    checks_before, awaited_error = len(frame.trace.checks), frame.awaits_error
    with frame.suppressed_by(failures.SWALLOWED if swallows else None):
        promise = frame.evaluate(method.value)
    frame.escape(map(frame.evaluate, node.args[:position]))
    frame.awaits_error |= len(frame.trace.checks) == checks_before
    frame.escape([handler])
    frame.awaits_error = awaited_error
    return SymbolicValue(
        ops.CALL, parts=(SymbolicValue(ops.ATTRIBUTE, "catch", (promise,)),), origin=SHARED
    )


def unawaited(node: Node, value: SymbolicValue) -> SymbolicValue:
    """Return a promise in place of a value, if `node` calls an async function and does not wait."""
    callee = value.parts[0].label if value.op == ops.CALL else None
    if type(node) is tree.Call and not node.awaited and isinstance(callee, Definition):
        function = callee.node
        if type(function) is tree.Function and function.is_async and not function.decorators:
            return SymbolicValue(ops.PROMISE, parts=(value,))
    return value


def why_too_late(frame: CallFrame, statement: Node) -> Suppression | None:
    """Say why the checks that a statement starts would not have run by the end of the test."""
    trace, source = frame.trace, frame.suite.module.source
    if len(trace.stack) != 1 or trace.is_planned:
        return None
    call = statement.operand if type(statement) is tree.Unary else statement
    call = statement.value or call if type(statement) is tree.Assign else call
    if type(call) is not tree.Call or call.awaited or not _is_deferred(frame, call):
        return None
    test = trace.stack[0]
    rest = source[statement.end : test.end]
    signals = [name for name, value in frame.variables.items() if value.op == ops.SIGNAL]
    waits = any(name.encode() in source[statement.start : test.end] for name in signals)
    if (
        waits
        or b"await " in rest
        or b"return " in rest
        or frame.environment.shows(frame.suite.module, _WAITS_BY_ITSELF)
    ):
        return None
    return _TOO_LATE


def _is_deferred(frame: CallFrame, call: tree.Call) -> bool:
    name, module = last_name(call), frame.suite.module
    if name in _CHAINED or name in libraries.TIMERS or name in ("rejects", "doesNotReject"):
        return True
    if name.startswith("to"):  # Vitest waits for such an assertion by itself.
        chain = walk([call.func], into_definitions=False)
        links = {node.attr for node in chain if type(node) is tree.Attribute}
        return not links.isdisjoint(("resolves", "rejects")) and not frame.environment.shows(
            module, b"vitest"
        )
    return any(
        type(each) is tree.Function and each.is_async and "await " in module.text(each)
        for each in (call.args if name == "forEach" else [call.func])
    )
