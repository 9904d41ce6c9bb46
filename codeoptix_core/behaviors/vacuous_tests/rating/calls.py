"""What a call does: run a helper, make a mock, work on plain data, or go into the code."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from codeoptix_core.analysis.constants import UNKNOWN, fold_call, fold_method
from codeoptix_core.analysis.names import Definition
from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.libraries import words_in
from codeoptix_core.behaviors.vacuous_tests.rating import (
    assertions,
    failures,
    mocks,
    promises,
    stores,
)
from codeoptix_core.behaviors.vacuous_tests.rating.conditions import NONE, comparison, truth_of
from codeoptix_core.behaviors.vacuous_tests.rating.site import CallSite
from codeoptix_core.behaviors.vacuous_tests.rating.trial import Cover, Outcome
from codeoptix_core.behaviors.vacuous_tests.rating.values import (
    CODE,
    OWN,
    SEQUENCES,
    SHARED,
    Closure,
    Value,
    constant_of,
    is_intact,
    literal,
    matches_anything,
    root_of,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import last_name, walk

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame

_KEEP_EMPTY = words_in(
    "Set Map Array list tuple set dict sorted reversed enumerate zip iter range Array.from "
    "Object.keys Object.values Object.entries"
)
_MEANINGFUL = libraries.SEARCHES.union(
    libraries.MOCK_MAKERS, libraries.RESTORERS, libraries.SKIPS, ("exit", "_exit", "quit", "pprint")
)
_IN_THREAD = Cover("its check is in a thread, whose failure does not reach the runner")
_PATTERN_SEARCHES = words_in("re.match re.search")


def call(frame: Frame, node: tree.Call) -> Value:
    asked = frame.asked
    if not (asked.calls or asked.is_noting):
        return _call(frame, node)
    spelt = frame.suite.module.source[node.start : node.end]
    if asked.effects == frame.trial.effects and spelt in asked.calls:
        return asked.calls[spelt]
    value = _call(frame, node)
    if asked.is_noting:
        asked.calls[spelt] = value
    return value


def _call(frame: Frame, node: tree.Call) -> Value:
    if not frame.is_python and (handled := promises.handled(frame, node)):
        return handled
    site = CallSite.evaluate(frame, node)
    callee = site.callee
    if callee.op == "function":
        return _follow(frame, site, callee.label)
    if (
        callee.origin is CODE
        and frame.is_python
        and not (frame.trial.replaced or "pytest" in site.library)
        and _is_ordinary(site.name)
    ):
        return _elsewhere(frame, site)
    if site.library == "super" and (parent := _inherited(frame)):
        return parent
    return (
        assertions.assertion(frame, site)
        or mocks.mocking(frame, site)
        or _stop(frame, site)
        or _on_plain_data(frame, site)
        or _elsewhere(frame, site)
    )


@lru_cache(maxsize=4096)
def _is_ordinary(name: str) -> bool:
    """Whether a function of the code is called nothing that the test libraries give a meaning."""
    return not (assertions.may_assert(name) or name in _MEANINGFUL)


def _inherited(frame: Frame) -> Value | None:
    """Return what `super()` is in a method of the test's class."""
    instance = frame.variables.get("self")
    if instance is None or not isinstance(instance.label, Definition) or instance.op != "self":
        return None
    lineage = frame.trial.surroundings.names.lineage(instance.label)
    homes = [each for each in lineage if isinstance(each, Definition)]
    current = frame.trial.stack[-1]
    for position, home in enumerate(homes):
        if any(member.node is current for member in home.members.values()):
            later = (each for each in homes[position + 1 :] if current.name in each.members)
            parent = next(later, None)
            return (
                Value("self", parent or "unseen")
                if parent or current.name.startswith("test")
                else None
            )
    return None


def _follow(frame: Frame, site: CallSite, closure: Closure) -> Value:
    frame.trial.uses_stand_in = True
    frame.trial.released.add(closure.function)
    is_dropped = site.node is frame.trial.statement and not site.node.awaited
    is_unstarted = frame.is_python and is_dropped and closure.function.is_async
    reason = f"`{site.name or last_name(site.node)}` is never awaited" if is_unstarted else None
    if is_dropped and _is_generator(closure):
        reason = failures.UNCONSUMED.reason
    with frame.covered(Cover(reason) if reason else None):
        return frame.enter(closure, site.arguments, site.keywords)


def _is_generator(closure: Closure) -> bool:
    function = closure.function
    text = closure.suite.module.source[function.start : function.end]
    if closure.suite.module.language != "python":
        return text.startswith((b"function*", b"function *"))
    return b"yield" in text and any(
        type(node) is tree.Unary and node.op == "yield"
        for node in walk(function.body, into_definitions=False)
    )


def _stop(frame: Frame, site: CallSite) -> Value | None:
    from_runner = site.library.startswith(("pytest.", "test.", "it.")) or site.is_on_test
    from_runner &= ".mark." not in site.library  # Making a mark skips nothing.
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
    if receiver and receiver.op == "constant" and not site.keywords:
        folded = fold_method(receiver.label, site.name, [constant_of(each) for each in arguments])
        if folded is not UNKNOWN:
            return (
                Value("list", parts=tuple(map(literal, folded)))
                if type(folded) is tuple
                else literal(folded)
            )
    if name in ("object", "Symbol"):
        return Value("fresh")  # Nothing else equals it.
    if "expect." in name and (pattern := _pattern(site)):
        return pattern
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
    if name in libraries.TIMERS and arguments and arguments[0].op == "signal":
        arguments[0].origin = CODE  # Only time passes, which shows nothing of the code.
    if len(arguments) == 1 and name in libraries.OPERATIONS:
        return operation(libraries.OPERATIONS[name], arguments[0])
    if len(arguments) == 2 and name == "isinstance":
        return comparison("instanceof", *arguments)
    if len(arguments) == 2 and name == "Object.is":
        return comparison("is", *arguments)
    if len(arguments) == 2 and name == "hasattr" and constant_of(arguments[1]) in dir(object):
        return literal(True)
    if arguments and name in _PATTERN_SEARCHES and matches_anything(arguments[0]):
        return literal(True)
    if name in libraries.LAZY and len(arguments) == 2 and constant_of(arguments[1]) == ():
        return Value("list")
    if len(arguments) == 1 and name in ("all", "any"):
        return _quantified(name, arguments[0])
    if name in _KEEP_EMPTY and not site.keywords and _is_empty(name, arguments):
        return Value("list")
    # `next`, `setattr` and `Object.assign` are among these.
    is_unconsumed = name in libraries.LAZY and site.node is frame.trial.statement
    with frame.covered(failures.UNCONSUMED if is_unconsumed else None):
        frame.release(site.inputs, hands_over=name in libraries.MUTATORS)
    frame.trial.effects += name in libraries.MUTATORS or site.node.awaited
    if name in libraries.MUTATORS:
        stores.note_update(frame, site)
    return site.result(frame, OWN)


def _pattern(site: CallSite) -> Value | None:
    """An asymmetric matcher that asks for a type, or for nothing at all."""
    if site.library.endswith(("expect.any", "expect.anything")):
        return Value("pattern", site.name, tuple(site.arguments))
    is_containing = site.library.endswith(
        ("objectContaining", "arrayContaining", "stringContaining")
    )
    return (
        Value("pattern")
        if is_containing and site.arguments and constant_of(site.arguments[0]) in ((), "")
        else None
    )


def _is_empty(name: str, arguments: list[Value]) -> bool:
    known = [constant_of(argument) for argument in arguments]
    if name == "range":
        bounds = [0, *known][-2:]
        return (
            len(known) < 3 and all(type(each) is int for each in bounds) and bounds[0] >= bounds[-1]
        )
    return not known or (() in known and name != "Array")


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
        return site.result(frame, OWN)
    if not trial.reached and _leads_outside(site):
        trial.reach()
    trial.effects += 1
    trial.answers_itself = False
    if trial.reached and site.callee.origin is CODE:
        result = site.result(frame, CODE)
    else:
        is_literal = receiver is not None and root_of(receiver).op == "constant"
        result = site.result(frame, OWN if is_literal else SHARED)
    trial.actions.append((trial.statement, result))
    if site.library == "threading.Thread":
        with frame.covered(_IN_THREAD):
            frame.release(result.parts)
    else:
        frame.release(result.parts, hands_over=site.name != "parametrize")
    if site.name == "update":
        stores.note_update(frame, site)
    assertions.note_implied(frame, site)
    return result


def _leads_outside(site: CallSite) -> bool:
    texts = (str(each.label) for each in site.arguments if each.op == "constant")
    return site.name == "importorskip" or any(text.startswith("http") for text in texts)
