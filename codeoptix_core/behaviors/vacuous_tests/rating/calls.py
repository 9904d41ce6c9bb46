"""What a call does: run a helper, make a mock, work on plain data, or go into the code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeoptix_core.analysis.constants import UNKNOWN, fold_call
from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.libraries import words_in
from codeoptix_core.behaviors.vacuous_tests.rating import assertions, failures, mocks
from codeoptix_core.behaviors.vacuous_tests.rating.conditions import NONE, comparison, truth_of
from codeoptix_core.behaviors.vacuous_tests.rating.site import CallSite
from codeoptix_core.behaviors.vacuous_tests.rating.trial import Cover, Outcome
from codeoptix_core.behaviors.vacuous_tests.rating.values import (
    SEQUENCES,
    Closure,
    Origin,
    Value,
    constant_of,
    is_intact,
    literal,
    root_of,
)
from codeoptix_core.languages import tree

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame

_KEEP_EMPTY = words_in(
    "list tuple set dict sorted reversed enumerate zip iter range Array.from Object.keys "
    "Object.values Object.entries"
)


def call(frame: Frame, node: tree.Call) -> Value:
    if not frame.is_python and type(node.func) is tree.Attribute and node.func.attr == "catch":
        return _promise_handler(frame, node, node.func)
    site = CallSite.evaluate(frame, node)
    callee = site.callee
    if callee.op == "function":
        return _follow(frame, site, callee.label)
    return (
        assertions.assertion(frame, site)
        or mocks.mocking(frame, site)
        or _stop(frame, site)
        or _on_plain_data(frame, site)
        or _elsewhere(frame, site)
    )


def _follow(frame: Frame, site: CallSite, closure: Closure) -> Value:
    frame.trial.uses_stand_in = True
    frame.trial.released.add(closure.function)
    is_dropped = site.node is frame.trial.statement and not site.node.awaited
    is_unstarted = frame.is_python and closure.function.is_async and is_dropped
    with frame.covered(Cover(f"`{site.name}` is never awaited") if is_unstarted else None):
        return frame.enter(closure, site.arguments, site.keywords)


def _promise_handler(frame: Frame, node: tree.Call, method: tree.Attribute) -> Value:
    """Treat `promise.catch(handler)` as the `try` that it is."""
    handlers = [each for each in node.args if type(each) is tree.Function]
    swallows = any(not failures.passes_failure_on(handler.body) for handler in handlers)
    checks_before, awaited_error = len(frame.trial.checks), frame.awaits_error
    with frame.covered(failures.SWALLOWED if swallows else None):
        promise = frame.evaluate(method.value)
    frame.awaits_error |= len(frame.trial.checks) == checks_before
    frame.release(map(frame.evaluate, node.args))
    frame.awaits_error = awaited_error
    return Value("call", parts=(Value("attribute", "catch", (promise,)),), origin=Origin.SHARED)


def _stop(frame: Frame, site: CallSite) -> Value | None:
    from_runner = site.library.startswith(("pytest.", "test.", "it.")) or site.is_on_test
    if (from_runner and site.name in libraries.SKIPS) or site.library in libraries.EXITS:
        # Playwright's `test.skip(condition)` may well not skip.
        is_conditional = site.library.startswith("test.") and site.arguments
        if not (is_conditional and not truth_of(site.arguments[0])) and not frame.expects_error:
            frame.trial.is_skipped |= site.name in libraries.SKIPS
            frame.reachable = False
        return NONE
    return None


def operation(name: str, operand: Value) -> Value:
    """Apply a built-in, such as `len`, that conditions can reason about."""
    if name == "len" and is_intact(operand) and operand.op in ("list", "tuple"):
        return literal(len(operand.parts))
    folded = fold_call(name, [operand.label]) if operand.op == "constant" else UNKNOWN
    return Value(name, parts=(operand,)) if folded is UNKNOWN else literal(folded)


def _on_plain_data(frame: Frame, site: CallSite) -> Value | None:
    name, arguments, receiver = site.library, site.arguments, site.receiver
    if receiver and site.name in libraries.ITERATORS and constant_of(receiver) == ():
        return literal(True) if site.name == "every" else Value("list")
    if site.name in libraries.SEARCHES and arguments and constant_of(arguments[0]) == "":
        return literal(True)
    if name == "pytest.approx" and arguments:
        return Value("approx", parts=(*arguments, *site.named_inputs()))
    if name in libraries.PRINTERS:
        if name == "console.assert" or any(map(assertions.is_comparison, arguments)):
            frame.trial.record(Outcome.MISTAKEN, "it prints a comparison, and asserts nothing")
        return NONE
    if name.partition(".")[0] not in libraries.PURE:
        return None
    if len(arguments) == 1 and name in libraries.OPERATIONS:
        return operation(libraries.OPERATIONS[name], arguments[0])
    if len(arguments) == 2 and name == "isinstance":
        return comparison("instanceof", *arguments)
    if len(arguments) == 1 and name in ("all", "any"):
        return _quantified(name, arguments[0])
    if name in _KEEP_EMPTY and not site.keywords and _is_empty(name, arguments):
        return Value("list")
    # `next`, `setattr` and `Object.assign` are among these.
    frame.release(site.inputs, hands_over=name in libraries.MUTATORS)
    frame.trial.effects += name in libraries.MUTATORS or site.node.awaited
    return site.result(frame, Origin.OWN)


def _is_empty(name: str, arguments: list[Value]) -> bool:
    known = [constant_of(argument) for argument in arguments]
    if name == "range":
        bounds = [0, *known][-2:]
        return (
            len(known) < 3 and all(type(each) is int for each in bounds) and bounds[0] >= bounds[-1]
        )
    return not known or () in known


def _quantified(name: str, items: Value) -> Value:
    if is_intact(items) and items.op in SEQUENCES:
        return Value("and" if name == "all" else "or", parts=items.parts)
    if name == "all" and items.op in ("generator", "comprehension") and truth_of(items.parts[0]):
        return literal(True)
    return Value(name, parts=(items,))


def _elsewhere(frame: Frame, site: CallSite) -> Value:
    """A call of the submitted code, of a library, or of something unknown."""
    trial, receiver = frame.trial, site.receiver
    if site.name in libraries.READERS and not site.inputs:
        return site.result(frame, Origin.OWN)
    if any(str(each.label).startswith("http") for each in site.arguments if each.op == "constant"):
        trial.reach()
    trial.effects += 1
    trial.answers_itself = False
    is_literal = receiver is not None and root_of(receiver).op == "constant"
    result = site.result(frame, Origin.OWN if is_literal else Origin.SHARED)
    if trial.reached and site.callee.origin is Origin.CODE:
        result.origin = Origin.CODE
    trial.actions.append((trial.statement, result))
    frame.release([*site.inputs, site.callee], hands_over=site.name != "parametrize")
    assertions.note_implied(frame, site)
    return result
