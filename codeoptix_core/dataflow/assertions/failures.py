"""The ways in which a failed check goes unseen."""

from __future__ import annotations

from collections.abc import Iterable

from codeoptix_core.dataflow.assertions import libraries, ops
from codeoptix_core.dataflow.assertions.frame import CallFrame
from codeoptix_core.dataflow.assertions.trace import Suppression
from codeoptix_core.dataflow.assertions.values import SymbolicValue, name_of, subterms
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import children, dotted_name, last_name, walk
from codeoptix_core.semantic.constants import evaluate

_CATCH_FAILURES = libraries.BROAD_EXCEPTIONS | {"AssertionError", "failureException"}
_FAILING = libraries.DONE_CALLBACKS | {"fail", "reject", "set_exception"}
UNCONSUMED = Suppression("its check is in a generator that nothing consumes")
SWALLOWED = Suppression("a handler swallows the failure of its check")


def is_skip(node: Node) -> bool:
    return last_name(node) in libraries.SKIPS


def _caught_names(frame: CallFrame, classes: Iterable[Node]) -> set[str]:
    """Return what the classes are called, under any alias that the test gave them."""
    names = {last_name(node) for node in walk(classes)}
    aliased = (frame.variables[name] for name in names if name in frame.variables)
    return names | {name_of(each) for each in subterms(aliased)}


def passes_failure_on(frame: CallFrame, body: list[Node]) -> bool:
    pending = list(body)
    while pending:
        node = pending.pop()
        if type(node) is tree.Raise and not (node.value and is_skip(node.value)):
            return True
        if type(node) is tree.Assert and evaluate(frame.suite.module, node.test) in (False, None):
            return True
        if _reports_failure(frame, node):
            return True
        if (
            type(node) is tree.Call
            and last_name(node) in _FAILING
            and (node.args or last_name(node) == "fail")
        ):
            return True
        if not (
            type(node) is tree.Branch and evaluate(frame.suite.module, node.test) in (False, None)
        ):
            pending += children(node)
    return False


def _reports_failure(frame: CallFrame, node: Node) -> bool:
    """Whether a statement makes a script end with an error code."""
    conventions, module = frame.conventions, frame.suite.module
    match node:
        case tree.Call(args=[code]) if dotted_name(node.func) in conventions.exits:
            return evaluate(module, code) not in (0, None)
        case tree.Assign(targets=[target]) if dotted_name(target) in conventions.exit_codes:
            return evaluate(module, node.value) not in (0, None)
        case tree.Return() if frame.trace.returns_verdict and len(frame.trace.stack) == 1:
            return evaluate(module, node.value) is False
    return False


def why_swallowed(frame: CallFrame, node: tree.Try) -> Suppression | None:
    if any(
        type(each) is tree.Return or (type(each) is tree.Jump and each.kind != "pass")
        for each in node.final
    ):
        return Suppression("its `finally` block discards the failure of its check")
    for handler in node.handlers:
        caught = _caught_names(frame, [handler.caught]) if handler.caught else {"BaseException"}
        if not caught.isdisjoint(_CATCH_FAILURES):
            if passes_failure_on(frame, handler.body):
                return None
            return Suppression(SWALLOWED.reason, "BaseException" in caught)
    return None


def why_suppressed(frame: CallFrame, node: Node, manager: SymbolicValue) -> Suppression | None:
    """Say why a context manager hides a failure in its block."""
    if type(node) is not tree.Call:
        return None
    name = last_name(node)
    reason = f"`{name}` swallows the failure of its check"
    is_suppress = manager.op == ops.CALL and name_of(manager.parts[0]).endswith("suppress")
    if is_suppress or manager.op == ops.EXPECTATION:
        caught = _caught_names(frame, node.args)
        return (
            None
            if caught.isdisjoint(_CATCH_FAILURES)
            else Suppression(reason, "BaseException" in caught)
        )
    made = frame.definition_of(node.func)
    return (
        Suppression(reason, is_total=False)
        if made and _is_swallowing_manager(frame, made)
        else None
    )


def why_wrapper_swallows(frame: CallFrame, decorator: Node) -> Suppression | None:
    """Say why a decorator that the tests define hides the failure of what it wraps."""
    wrapper = frame.definition_of(decorator.func if type(decorator) is tree.Call else decorator)
    if type(wrapper) is not tree.Function or passes_failure_on(frame, wrapper.body):
        return None
    nodes = list(walk([wrapper]))
    given = {node.name for node in nodes if type(node) is tree.Parameter}
    calls = [node for node in nodes if type(node) is tree.Call and last_name(node) in given]
    guarded = [node for node in nodes if type(node) is tree.Try and why_swallowed(frame, node)]
    is_hidden = calls and all(
        any(each.start <= call.start < each.body[-1].end for each in guarded if each.body)
        for call in calls
    )
    return (
        Suppression(f"`{wrapper.name}` swallows the failure of its check", False)
        if is_hidden
        else None
    )


def _is_swallowing_manager(frame: CallFrame, node: Node) -> bool:
    if type(node) is tree.Class:
        methods = (each for each in node.body if type(each) is tree.Function)
        return any(each.name == "__exit__" and _only_returns_true(frame, each) for each in methods)
    if type(node) is not tree.Function or "contextmanager" not in map(last_name, node.decorators):
        return False
    return any(
        type(each) is tree.Try
        and why_swallowed(frame, each)
        and any(type(part) is tree.Unary and part.op == "yield" for part in walk(each.body))
        for each in node.body
    )


def _only_returns_true(frame: CallFrame, function: tree.Function) -> bool:
    last = function.body[-1] if function.body else None
    has_way_out = any(isinstance(each, tree.If | tree.Assert) for each in function.body)
    return (
        type(last) is tree.Return
        and evaluate(frame.suite.module, last.value) is True
        and not has_way_out
    )
