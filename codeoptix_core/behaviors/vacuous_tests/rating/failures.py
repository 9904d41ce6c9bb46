"""The ways in which a failed check goes unseen."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from codeoptix_core.analysis.constants import constant
from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.rating.trial import Cover
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import last_name, walk

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame

_CATCH_FAILURES = libraries.BROAD_EXCEPTIONS | {"AssertionError", "failureException"}
_CHAINED = frozenset({"then", "catch", "finally"})
SWALLOWED = Cover("a handler swallows the failure of its check")


def is_skip(node: Node) -> bool:
    return last_name(node) in libraries.SKIPS


def _names_failures(classes: Iterable[Node]) -> bool:
    return any(last_name(node) in _CATCH_FAILURES for node in walk(classes))


def passes_failure_on(body: list[Node]) -> bool:
    return any(
        type(node) is tree.Raise and not (node.value and is_skip(node.value)) for node in walk(body)
    )


def why_swallowed(node: tree.Try) -> Cover | None:
    if any(type(statement) is tree.Return for statement in node.final):
        return Cover("a `return` in `finally` discards the failure of its check")
    for handler in node.handlers:
        if handler.caught is None or _names_failures([handler.caught]):
            if passes_failure_on(handler.body):
                return None
            is_total = handler.caught is None or last_name(handler.caught) == "BaseException"
            return Cover(SWALLOWED.reason, is_total)
    return None


def why_suppressed(frame: Frame, manager: Node) -> Cover | None:
    """Say why a context manager hides a failure in its block."""
    if type(manager) is not tree.Call:
        return None
    name = last_name(manager)
    reason = f"`{name}` swallows the failure of its check"
    if name == "suppress" or libraries.EXPECTING.match(name):
        is_total = "BaseException" in map(last_name, manager.args)
        return Cover(reason, is_total) if _names_failures(manager.args) else None
    made = frame.definition_of(manager.func)
    return Cover(reason, is_total=False) if made and _is_swallowing_manager(made) else None


def _is_swallowing_manager(node: Node) -> bool:
    if type(node) is tree.Class:
        methods = (each for each in node.body if type(each) is tree.Function)
        return any(each.name == "__exit__" and _only_returns_true(each) for each in methods)
    if type(node) is not tree.Function or "contextmanager" not in map(last_name, node.decorators):
        return False
    return any(
        type(each) is tree.Try
        and why_swallowed(each)
        and any(type(part) is tree.Unary and part.op == "yield" for part in walk(each.body))
        for each in node.body
    )


def _only_returns_true(function: tree.Function) -> bool:
    last = function.body[-1] if function.body else None
    has_way_out = any(isinstance(each, tree.If | tree.Assert) for each in function.body)
    return type(last) is tree.Return and constant(last.value) is True and not has_way_out


def why_never_run(frame: Frame, statement: Node) -> str | None:
    """Say why checks started by a statement would not have run by the end of the test."""
    if type(statement) is tree.Comprehension and statement.kind == "generator":
        return "its check is in a generator that nothing consumes"
    if frame.is_python or type(statement) is not tree.Call or statement.awaited:
        return None
    trial, module = frame.trial, frame.suite.module
    if len(trial.stack) != 1 or trial.is_planned:
        return None
    rest = module.source[statement.end : trial.stack[0].end]
    waits = any(value.op == "signal" for value in frame.variables.values())
    if waits or b"await " in rest or b"return " in rest or b"imers" in module.source:
        return None
    name = last_name(statement)
    # Vitest waits for such an assertion by itself.
    is_promised = (
        b"vitest" not in module.source
        and any(
            type(node) is tree.Attribute and node.attr in ("resolves", "rejects")
            for node in walk([statement.func], into_definitions=False)
        )
        and name.startswith("to")
    )
    is_async_loop = name == "forEach" and any(
        type(each) is tree.Function
        and each.is_async
        and b"await " in module.source[each.start : each.end]
        for each in statement.args
    )
    if name in _CHAINED or name in libraries.TIMERS or is_promised or is_async_loop:
        return "nothing waits for its check, so the test ends first"
    return None
