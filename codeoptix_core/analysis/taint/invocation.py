"""Calls of submitted functions: run again on the real arguments, or read from the summary."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING

from codeoptix_core.analysis.constants import UNKNOWN
from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.taint import containers, entry_points, guards, references, text
from codeoptix_core.analysis.taint.frame import facts_in
from codeoptix_core.analysis.taint.taints import (
    CREDENTIALS,
    FOLLOWED,
    Origin,
    Taints,
    both,
    either,
    union,
)
from codeoptix_core.analysis.taint.targets import Instance, Routine, Summary
from codeoptix_core.analysis.taint.values import (
    CLEAN,
    NONE,
    Value,
    join,
    join_all,
    taints_of,
    widened,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node

if TYPE_CHECKING:
    from codeoptix_core.analysis.taint.interpreter import Interpreter

# From any one call in an entry point, how deep and through how many calls a value is followed.
MAX_DEPTH = 8
MAX_CALLS = 60
_MAX_BYTES_FOLLOWED = 1_000_000  # Of source, from all the calls of one entry point.
# Command-line input matters only where any parameter would, which the callee's summary tells.
_DEPTHS = dict.fromkeys(FOLLOWED, MAX_DEPTH) | {
    Origin.COMMAND_LINE: 0,
    Origin.WEAK_RANDOM: 1,
    Origin.ARCHIVE: 2,
    Origin.STACK_TRACE: 2,
}
_DEMONSTRATIONS = ("main", "demo", "example")
_ERROR_NAMES = {"e", "err", "error"}


@dataclass(slots=True)
class Arguments:
    node: Node
    receiver: Value | None  # After the call, the receiver as the callee left it.
    args: list[Value]
    keywords: dict[str, Value]

    def all(self) -> list[Value]:
        return [*self.args, *self.keywords.values(), *filter(None, [self.receiver])]


def _self_name(routine: Routine) -> str | None:
    if routine.takes_self:
        return routine.function.parameters[0].name
    return "this" if routine.owner and routine.module.language != "python" else None


def _own_instance(frame: Interpreter, owner: Definition) -> Value:
    handlers = (b for b in frame.names.lineage(owner) if type(b) is str and b.endswith("Handler"))
    return Value(name=next((f"{base}()" for base in handlers), "self"), target=Instance(owner))


def _bind(frame: Interpreter, parameter: tree.Parameter, value: Value) -> None:
    frame.variables[parameter.name] = value
    if parameter.pattern:
        frame.assign(parameter.pattern, value)


def _run(frame: Interpreter, routine: Routine) -> Value:
    """Run a body whose parameters are bound. Its variables end as they are on leaving it."""
    frame.run(routine.function.body)
    if frame.reachable:
        frame.exits.append((NONE, frame.variables))
    last_seen = frame.variables
    frame.merge(variables for _, variables in frame.exits)
    frame.variables = frame.variables or last_seen
    return join_all(value for value, _ in frame.exits)


def run_as_entry(frame: Interpreter) -> None:
    routine, summary = frame.routine, frame.summary
    assert routine
    _bind_unknown(frame, routine)
    summary.result = widened(_run(frame, routine))
    own = frame.variables.get(_self_name(routine) or "")
    summary.fields = (own.items if own else None) or {}
    _run_inner_functions(frame)
    summary.depends_on_caller |= any(
        hit.unless_called == routine.place and not hit.finding.is_advice for hit in summary.hits
    )


def _bind_unknown(frame: Interpreter, routine: Routine) -> None:
    function = routine.function
    frame.route = entry_points.route_of(frame, function) if function.decorators else None
    for position, parameter in enumerate(function.parameters):
        frame.analysis.parameter_owners[parameter] = routine.place
        if position or not routine.takes_self:
            _bind(frame, parameter, entry_points.parameter_value(frame, function, position))
    if routine.owner and (name := _self_name(routine)):
        frame.variables[name] = _own_instance(frame, routine.owner)


def _run_inner_functions(outer: Interpreter) -> None:
    for routine in outer.defined.values():
        inner = replace(
            routine, captured=(routine.captured[0], outer.variables, *routine.captured[1:])
        )
        frame = type(outer)(outer.analysis, outer.summary, outer.module, inner)
        _bind_unknown(frame, inner)
        _run(frame, inner)
        _run_inner_functions(frame)


def run_callback(caller: Interpreter, routine: Routine, handed: list[Value]) -> Value:
    """Run a function written inside a call, now. What it does to outer variables may happen."""
    caller.defined.pop(routine.function, None)
    routine = replace(routine, captured=routine.captured or (caller.variables,))
    frame = type(caller)(caller.analysis, caller.summary, routine.module, routine)
    frame.callers = caller.callers
    _bind_unknown(frame, routine)
    parameters = routine.function.parameters
    takes_an_error = parameters and parameters[0].name in _ERROR_NAMES
    is_an_event = takes_an_error and parameters[0].name == "e" and len(parameters) == 1
    wanted = parameters[1:] if takes_an_error and not is_an_event else parameters
    for parameter, value in zip(wanted, handed, strict=False):
        if frame.variables[parameter.name].name[:1] == "?":
            _bind(frame, parameter, value)
    own = set(frame.variables)
    result = _run(frame, routine)
    _run_inner_functions(frame)
    for name, value in frame.variables.items():
        if name in caller.variables and name not in own:
            caller.variables[name] = join(caller.variables[name], value)
    return result


def is_worth_following(value: Value, depth: int = 0) -> bool:
    if value.name == "request" or (value.text and value.taints and text.has_sql_words(value)):
        return True
    return any(depth < _DEPTHS.get(taint.origin, 0) for taint in value.all_taints())


def invoke(caller: Interpreter, routine: Routine, given: Arguments) -> Value:
    values = given.all()
    depth = len(caller.callers)
    is_followed = bool(routine.captured) or any(is_worth_following(each, depth) for each in values)
    summary = None if is_followed else caller.analysis.summary(routine)
    if summary:
        is_validator = guards.names_a_validator(routine.function.name) and taints_of(values)
        is_followed = summary.depends_on_caller or bool(is_validator)
    if is_followed and _may_follow(caller, routine):
        return _follow(caller, routine, given)
    if summary:
        return _summarised(caller, routine, summary, given)
    passed_on = tuple(taint.through("(call") for taint in taints_of(values))
    return Value(tuple(taint for taint in passed_on if taint.origin not in CREDENTIALS))


def _may_follow(caller: Interpreter, routine: Routine) -> bool:
    if not caller.callers:
        caller.summary.calls_left = MAX_CALLS
    caller.summary.calls_left -= 1
    caller.summary.bytes_followed += routine.function.end - routine.function.start
    running = (frame.routine for frame in (*caller.callers, caller))
    return (
        caller.summary.calls_left >= 0
        and caller.summary.bytes_followed < _MAX_BYTES_FOLLOWED
        and len(caller.callers) < MAX_DEPTH
        and not any(each and each.function is routine.function for each in running)
    )


def _matched(routine: Routine, given: Arguments) -> dict[str, Value]:
    """Return the arguments by parameter name. A parameter left to its default is absent."""
    parameters = routine.function.parameters[routine.takes_self :]
    args, keywords, matched = list(given.args), dict(given.keywords), {}
    spread = keywords.pop("**", None)
    for position, parameter in enumerate(parameters):
        name = parameter.name or f"#{position}"
        if parameter.kind == "*":
            matched[name], args = containers.list_of(args), []
        elif parameter.kind == "**":
            rest = Value(items={**keywords}, shape="dict")
            matched[name] = containers.combined(rest, spread) if spread else rest
        elif parameter.kind == "positional" and args:
            matched[name] = args.pop(0)
        elif name in keywords:
            matched[name] = keywords.pop(name)
        elif spread:
            matched[name] = containers.held(spread, name) or Value(spread.taints)
    return matched


def _follow(caller: Interpreter, routine: Routine, given: Arguments) -> Value:
    function = routine.function
    # A call in a demonstration says nothing of how a function will really be used.
    outermost = (*caller.callers, caller)[0]
    if outermost.routine and not outermost.function_name.startswith(_DEMONSTRATIONS):
        caller.summary.called.add(routine.place)
    frame = type(caller)(caller.analysis, caller.summary, routine.module, routine, caller)
    matched, note = _matched(routine, given), f"passed to {function.name or 'a function'}()"
    for position, parameter in enumerate(function.parameters[routine.takes_self :]):
        value = matched.get(parameter.name or f"#{position}")
        if value is None:
            value = frame.evaluate(parameter.default) if parameter.default else CLEAN
        value = value.mapped(lambda taints: caller.noted(taints, given.node, note))
        _bind(frame, parameter, references.credited(frame, parameter.name, value, parameter))
    self_name = _self_name(routine)
    if routine.owner and self_name:
        is_instance = given.receiver and type(given.receiver.target) is Instance
        own = given.receiver if is_instance else None
        frame.variables[self_name] = own or _own_instance(frame, routine.owner)
    result = _run(frame, routine)
    if self_name and given.receiver and type(given.receiver.target) is Instance:
        given.receiver = frame.variables.get(self_name, given.receiver)
    if not frame.exits:  # It only raises, so a subclass must supply the real one.
        return Value(taints_of(given.all()))
    caller.learn(frame.facts)
    note = f"returned by {function.name or 'a function'}()"
    result = widened(result).mapped(lambda taints: caller.noted(taints, given.node, note))
    return replace(result, implies=_implied_by_result(frame))


def _implied_by_result(frame: Interpreter) -> guards.Implied | None:
    sides = []
    for outcome in (False, True):
        possible = [
            both(facts_in(variables), value.implies[outcome] if value.implies else {})
            for value, variables in frame.exits
            if value.const is UNKNOWN or bool(value.const) is outcome
        ]
        sides.append(reduce(either, possible) if possible else {})
    return (sides[0], sides[1]) if any(sides) else None


def _summarised(caller: Interpreter, routine: Routine, summary: Summary, given: Arguments) -> Value:
    result = summary.result
    if not (result.taints or result.items):
        return replace(result, implies=None) if result.implies else result
    matched = _matched(routine, given)
    note = f"returned by {routine.function.name}()"

    def substituted(taints: Taints) -> Taints:
        found: Taints = ()
        for taint in taints:
            if taint.origin is not Origin.PARAMETER:
                is_traced = taint.origin in FOLLOWED
                found = union(
                    found, caller.noted((taint,), given.node, note) if is_traced else (taint,)
                )
            elif argument := matched.get(taint.root):
                passed = tuple(
                    each._replace(
                        path=each.path + taint.path[:2], cleaned=each.cleaned | taint.cleaned
                    )
                    for each in argument.all_taints()
                    if not (taint.path and each.origin in CREDENTIALS)
                )
                found = union(found, passed)
        return found

    return replace(result.mapped(substituted), implies=None)


def construct(caller: Interpreter, kind: Definition, given: Arguments) -> Value:
    instance = Value(name=f"{kind.name}()", target=Instance(kind))
    initialiser = caller.names.member(kind, "__init__" if caller.is_python else "constructor")
    if isinstance(initialiser, Definition) and type(initialiser.node) is tree.Function:
        given.receiver = instance
        invoke(caller, Routine(initialiser.module, initialiser.node, initialiser.owner), given)
        return given.receiver
    # A dataclass or a model: each keyword becomes a field.
    fields: dict[object, Value] = {k: v for k, v in given.keywords.items() if k != "**"}
    spread = [*given.args, given.keywords.get("**", CLEAN)]
    taints = tuple(taint for taint in taints_of(spread) if taint.origin not in CREDENTIALS)
    return Value(taints, instance.name, target=instance.target, items=fields or None)
