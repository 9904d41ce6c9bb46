"""Assignments, and noticing when a test writes over what it is about to check."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.rating import mocks
from codeoptix_core.behaviors.vacuous_tests.rating.conditions import atoms
from codeoptix_core.behaviors.vacuous_tests.rating.site import CallSite
from codeoptix_core.behaviors.vacuous_tests.rating.values import (
    CODE,
    SEQUENCES,
    SHARED,
    Closure,
    Value,
    is_intact,
    is_same_data,
    literal,
    name_of,
    root_of,
    unknown,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import last_name

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame

_SIGNALS = frozenset({"done", "resolve", "reject"})


def bind_parameters(
    frame: Frame, closure: Closure, arguments: Sequence[Value], keywords: Mapping[str, Value] | None
) -> None:
    """With no `keywords` the caller is unknown, and so is each value that it does not give."""
    given = [closure.receiver, *arguments] if closure.receiver else list(arguments)
    is_exact = (
        keywords is not None and "**" not in keywords and all(each.op != "*" for each in given)
    )
    for position, parameter in enumerate(closure.function.parameters):
        if parameter.kind == "positional" and position < len(given) and given[position].op != "*":
            value = given[position]
        elif keywords and parameter.name in keywords:
            value = keywords[parameter.name]
        elif is_exact and parameter.default:
            value = frame.evaluate(parameter.default)
        elif keywords is None and parameter.name in _SIGNALS:
            value = Value("signal", parameter.name)
        else:
            rest = (*given[position:], *(keywords or {}).values())
            frame.release(rest)
            value = Value(
                "unknown",
                parameter.name,
                rest,
                SHARED if keywords is not None else CODE,
            )
        if parameter.pattern:
            assign(frame, parameter.pattern, value)
        else:
            frame.variables[parameter.name] = value


def assign(frame: Frame, target: Node, value: Value) -> None:
    if type(target) is tree.Name:
        _assign_name(frame, target.id, value)
    elif isinstance(target, tree.Attribute | tree.Subscript):
        _store(frame, target, value)
    elif type(target) is tree.Collection:
        is_paired = (
            is_intact(value) and value.op in SEQUENCES and len(value.parts) == len(target.items)
        )
        for position, item in enumerate(target.items):
            part = Value("item", parts=(value, literal(position)), moment=frame.trial.moment)
            assign(frame, item, value.parts[position] if is_paired else part)
    elif type(target) is tree.Dictionary:
        for entry in target.entries:
            key = entry.key.value if type(entry.key) is tree.Const else ""
            assign(frame, entry.value, frame.trial.surroundings.attribute(frame, value, str(key)))
    elif type(target) is tree.Unary:
        assign(frame, target.operand, value)
    elif type(target) is tree.Assign:
        assign(frame, target.targets[0], value)


def _assign_name(frame: Frame, name: str, value: Value) -> None:
    earlier = frame.variables.get(name)
    if earlier and _is_corrected(frame, earlier, value):
        value = Value("overwritten", (f"`{name}`", True), (value,), CODE)
    frame.variables[name] = value
    if not frame.is_python and len(frame.trial.stack) == 1:
        frame.trial.prepared[name] = value
    outer = frame.parent
    while outer:
        outer.volatile.add(name)
        outer = outer.parent


def _is_corrected(frame: Frame, current: Value, new: Value) -> bool:
    """Whether a variable is given the value that it was just found not to have."""
    guard = frame.guard()
    if guard is None:
        return False
    if new.op == "constant" and _is_compared(frame, current):
        return True
    if guard.op != "not" or not frame.trial.depends(guard):
        return False
    failed = guard.parts[0]
    if failed is current:
        return new.op == "constant" and new.label is True
    return failed.op == "==" and any(
        mine is current and is_same_data(other, new)
        for mine, other in (failed.parts, failed.parts[::-1])
    )


def _is_compared(frame: Frame, current: Value) -> bool:
    """Whether we are in a branch taken because of how a result compared, as in `if x != 204`."""
    return any(
        atom.op == "=="
        and frame.trial.depends(current)
        and _place(atom.parts[0]) == _place(current)
        for guard in frame.assumptions()[-1:]
        for atom in atoms(guard)
    )


def _place(value: Value) -> Hashable:
    """Return what stays the same when a place is read again, under whatever name."""
    if value.op == "attribute":
        return _place(value.parts[0]), value.label
    if value.op == "item":
        return _place(value.parts[0]), "[]", _place(value.parts[1])
    return (value.op, value.label) if value.op in ("constant", "outer", "name") else value


def _store(frame: Frame, target: tree.Attribute | tree.Subscript, value: Value) -> None:
    trial = frame.trial
    owner = frame.evaluate(target.value)
    if isinstance(target, tree.Attribute):
        place = Value("attribute", target.attr, (owner,))
        is_fake = value.op == "mock" or (value.op == "function" and not mocks.does_real_work(value))
        if is_fake and root_of(owner).op != "mock":
            trial.replaced.add((last_name(target.value), target.attr))
    else:
        place = Value("item", parts=(owner, frame.evaluate(target.index)))
    if owner.op == "self":
        trial.prepared[place.label] = value
        frame.variables[f"self.{place.label}"] = Value("kept", parts=(value,), moment=trial.effects)
    elif root_of(owner).op != "mock" or trial.depends(value):
        _remember(frame, frame.suite.module.text(target), place, value)
        frame.release([owner])
    trial.actions.append((trial.statement, Value("=", parts=(place, value))))
    frame.release([value])


def _remember(frame: Frame, spelt: str, place: Value, value: Value) -> None:
    note = f"`{spelt}`", _is_blatant(frame, place)
    written = Value("overwritten", note, (value,), CODE, frame.trial.effects)
    frame.trial.written[_place(place)] = written


def note_update(frame: Frame, site: CallSite) -> None:
    """Treat `setattr`, `Object.assign` and a dictionary's `update` as the stores that they are."""
    entries: list[tuple[Value, ...]] = []
    if site.library == "setattr" and len(site.arguments) == 3:
        entries = [tuple(site.arguments[1:])]
    elif site.library == "Object.assign" and len(site.arguments) == 2:
        entries = [each.parts for each in site.arguments[1].parts if each.op == "entry"]
    elif site.name == "update" and site.receiver and _is_plain_data(site.receiver):
        given = [
            *site.named_inputs(),
            *(each for mapping in site.arguments for each in mapping.parts),
        ]
        entries = [each.parts for each in given if each.op == "entry"]
    for key, value in entries:
        if site.receiver and type(site.node.func) is tree.Attribute and site.name == "update":
            spelt = f'{frame.suite.module.text(site.node.func.value)}["{key.label}"]'
            _remember(frame, spelt, Value("item", parts=(site.receiver, key)), value)
        else:
            spelt = f"{frame.suite.module.text(site.node.args[0])}.{key.label}"
            _remember(frame, spelt, Value("attribute", str(key.label), (site.arguments[0],)), value)


def kept_in_self(frame: Frame, name: str) -> Value | None:
    """Return what the test has just put in an attribute of its own."""
    kept = frame.variables.get(f"self.{name}")
    return (
        kept.parts[0] if kept and kept.op == "kept" and kept.moment == frame.trial.effects else None
    )


def _is_plain_data(value: Value) -> bool:
    name = name_of(value.parts[0]).rpartition(".")[2] if value.op == "call" else ""
    return name in ("json", "get_json", "loads", "parse")


def _is_blatant(frame: Frame, place: Value) -> bool:
    """Whether a store is no setting-up, but the correction of a result."""
    owner = place.parts[0]
    is_result = owner.op == "call" and name_of(owner.parts[0]).rpartition(".")[2].islower()
    is_exchange = is_result and (len(owner.parts) > 1 or owner.parts[0].op == "attribute")
    return (is_exchange and place.label in libraries.RESULT_CODES) or _is_compared(frame, place)


def overwritten(frame: Frame, read: Value) -> Value:
    """Return what the test itself last put in a place, unless the code may have had a say since."""
    written = frame.trial.written.get(_place(read)) if read.op in ("attribute", "item") else None
    if not written or written.moment != frame.trial.effects:
        return read
    owner = read.parts[0]
    name = read.label if read.op == "attribute" else "__setitem__"
    is_intercepted = not (
        written.label[1] or _is_plain_data(owner)
    ) and frame.trial.surroundings.intercepts(owner, name)
    return read if is_intercepted else written


def forget(frame: Frame, target: Node) -> None:
    """Note a `del`, which the object under test may well notice."""
    frame.trial.effects += 1
    if isinstance(target, tree.Attribute | tree.Subscript):
        frame.release([frame.evaluate(target.value)])
    elif type(target) is tree.Name:
        frame.variables[target.id] = unknown()
