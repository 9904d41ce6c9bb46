"""Assignments, and noticing when a test writes over what it is about to check."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from codeoptix_core.dataflow.assertions import libraries, mocks, ops
from codeoptix_core.dataflow.assertions.conditions import atoms
from codeoptix_core.dataflow.assertions.evaluated_call import EvaluatedCall
from codeoptix_core.dataflow.assertions.frame import CallFrame
from codeoptix_core.dataflow.assertions.values import (
    CODE,
    SEQUENCES,
    SHARED,
    Closure,
    SymbolicValue,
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

_SIGNALS = frozenset({"done", "resolve", "reject"})


def bind_parameters(
    frame: CallFrame,
    closure: Closure,
    arguments: Sequence[SymbolicValue],
    keywords: Mapping[str, SymbolicValue] | None,
) -> None:
    """With no `keywords` the caller is unknown, and so is each value that it does not give."""
    given = [closure.receiver, *arguments] if closure.receiver else list(arguments)
    is_exact = (
        keywords is not None and "**" not in keywords and all(each.op != ops.STAR for each in given)
    )
    for position, parameter in enumerate(closure.function.parameters):
        if (
            parameter.kind == "positional"
            and position < len(given)
            and given[position].op != ops.STAR
        ):
            value = given[position]
        elif keywords and parameter.name in keywords:
            value = keywords[parameter.name]
        elif is_exact and parameter.default:
            value = frame.evaluate(parameter.default)
        elif keywords is None and parameter.name in _SIGNALS:
            value = SymbolicValue(ops.SIGNAL, parameter.name)
        else:
            rest = (*given[position:], *(keywords or {}).values())
            frame.escape(rest)
            value = SymbolicValue(
                ops.UNKNOWN,
                parameter.name,
                rest,
                SHARED if keywords is not None else CODE,
            )
        if parameter.pattern:
            assign(frame, parameter.pattern, value)
        else:
            frame.variables[parameter.name] = value


def assign(frame: CallFrame, target: Node, value: SymbolicValue) -> None:
    if type(target) is tree.Name:
        _assign_name(frame, target.id, value)
    elif isinstance(target, tree.Attribute | tree.Subscript):
        _store(frame, target, value)
    elif type(target) is tree.Collection:
        is_paired = (
            is_intact(value) and value.op in SEQUENCES and len(value.parts) == len(target.items)
        )
        for position, item in enumerate(target.items):
            part = SymbolicValue(
                ops.ITEM, parts=(value, literal(position)), moment=frame.trace.moment
            )
            assign(frame, item, value.parts[position] if is_paired else part)
    elif type(target) is tree.Dictionary:
        for entry in target.entries:
            key = entry.key.value if type(entry.key) is tree.Const else ""
            assign(frame, entry.value, frame.environment.attribute(frame, value, str(key)))
    elif type(target) is tree.Unary:
        assign(frame, target.operand, value)
    elif type(target) is tree.Assign:
        assign(frame, target.targets[0], value)


def _assign_name(frame: CallFrame, name: str, value: SymbolicValue) -> None:
    earlier = frame.variables.get(name)
    if earlier and _is_corrected(frame, earlier, value):
        value = SymbolicValue(ops.OVERWRITTEN, (f"`{name}`", True), (value,), CODE)
    frame.variables[name] = value
    if not frame.language.scope_rules.assignment_declares and len(frame.trace.stack) == 1:
        frame.trace.prepared[name] = value
    outer = frame.parent
    while outer:
        outer.volatile.add(name)
        outer = outer.parent


def _is_corrected(frame: CallFrame, current: SymbolicValue, new: SymbolicValue) -> bool:
    """Whether a variable is given the value that it was just found not to have."""
    guard = frame.guard()
    if guard is None:
        return False
    if new.op == ops.CONSTANT and _is_compared(frame, current):
        return True
    if guard.op != ops.NOT or not frame.trace.depends(guard):
        return False
    failed = guard.parts[0]
    if failed is current:
        return new.op == ops.CONSTANT and new.label is True
    return failed.op == ops.EQUALS and any(
        mine is current and is_same_data(other, new)
        for mine, other in (failed.parts, failed.parts[::-1])
    )


def _is_compared(frame: CallFrame, current: SymbolicValue) -> bool:
    """Whether we are in a branch taken because of how a result compared, as in `if x != 204`."""
    return any(
        atom.op == ops.EQUALS
        and frame.trace.depends(current)
        and _place(atom.parts[0]) == _place(current)
        for guard in frame.assumptions()[-1:]
        for atom in atoms(guard)
    )


def _place(value: SymbolicValue) -> Hashable:
    """Return what stays the same when a place is read again, under whatever name."""
    if value.op == ops.ATTRIBUTE:
        return _place(value.parts[0]), value.label
    if value.op == ops.ITEM:
        return _place(value.parts[0]), "[]", _place(value.parts[1])
    return (value.op, value.label) if value.op in (ops.CONSTANT, ops.OUTER, ops.NAME) else value


def _store(frame: CallFrame, target: tree.Attribute | tree.Subscript, value: SymbolicValue) -> None:
    trace = frame.trace
    owner = frame.evaluate(target.value)
    if isinstance(target, tree.Attribute):
        place = SymbolicValue(ops.ATTRIBUTE, target.attr, (owner,))
        is_fake = value.op == ops.MOCK or (
            value.op == ops.FUNCTION and not mocks.does_real_work(value)
        )
        if is_fake and root_of(owner).op != ops.MOCK:
            trace.replaced.add((last_name(target.value), target.attr))
    else:
        place = SymbolicValue(ops.ITEM, parts=(owner, frame.evaluate(target.index)))
    if owner.op == ops.SELF:
        trace.prepared[place.label] = value
        frame.variables[f"self.{place.label}"] = SymbolicValue(
            ops.KEPT, parts=(value,), moment=trace.effects
        )
    elif root_of(owner).op != ops.MOCK or trace.depends(value):
        _remember(frame, frame.suite.module.text(target), place, value)
        frame.escape([owner])
    trace.actions.append((trace.statement, SymbolicValue(ops.STORE, parts=(place, value))))
    frame.escape([value])


def _remember(frame: CallFrame, spelt: str, place: SymbolicValue, value: SymbolicValue) -> None:
    note = f"`{spelt}`", _is_blatant(frame, place)
    written = SymbolicValue(ops.OVERWRITTEN, note, (value,), CODE, frame.trace.effects)
    frame.trace.written[_place(place)] = written


def note_update(frame: CallFrame, site: EvaluatedCall) -> None:
    """Treat `setattr`, `Object.assign` and a dictionary's `update` as the stores that they are."""
    entries: list[tuple[SymbolicValue, ...]] = []
    if site.library == "setattr" and len(site.arguments) == 3:
        entries = [tuple(site.arguments[1:])]
    elif site.library == "Object.assign" and len(site.arguments) == 2:
        entries = [each.parts for each in site.arguments[1].parts if each.op == ops.ENTRY]
    elif site.name == "update" and site.receiver and _is_plain_data(site.receiver):
        given = [
            *site.named_inputs(),
            *(each for mapping in site.arguments for each in mapping.parts),
        ]
        entries = [each.parts for each in given if each.op == ops.ENTRY]
    for key, value in entries:
        if site.receiver and type(site.node.func) is tree.Attribute and site.name == "update":
            spelt = f'{frame.suite.module.text(site.node.func.value)}["{key.label}"]'
            _remember(frame, spelt, SymbolicValue(ops.ITEM, parts=(site.receiver, key)), value)
        else:
            spelt = f"{frame.suite.module.text(site.node.args[0])}.{key.label}"
            _remember(
                frame,
                spelt,
                SymbolicValue(ops.ATTRIBUTE, str(key.label), (site.arguments[0],)),
                value,
            )


def kept_in_self(frame: CallFrame, name: str) -> SymbolicValue | None:
    """Return what the test has just put in an attribute of its own."""
    kept = frame.variables.get(f"self.{name}")
    return (
        kept.parts[0]
        if kept and kept.op == ops.KEPT and kept.moment == frame.trace.effects
        else None
    )


def _is_plain_data(value: SymbolicValue) -> bool:
    name = name_of(value.parts[0]).rpartition(".")[2] if value.op == ops.CALL else ""
    return name in ("json", "get_json", "loads", "parse")


def _is_blatant(frame: CallFrame, place: SymbolicValue) -> bool:
    """Whether a store is no setting-up, but the correction of a result."""
    owner = place.parts[0]
    is_result = owner.op == ops.CALL and name_of(owner.parts[0]).rpartition(".")[2].islower()
    is_exchange = is_result and (len(owner.parts) > 1 or owner.parts[0].op == ops.ATTRIBUTE)
    return (is_exchange and place.label in libraries.RESULT_CODES) or _is_compared(frame, place)


def overwritten(frame: CallFrame, read: SymbolicValue) -> SymbolicValue:
    """Return what the test itself last put in a place, unless the code may have had a say since."""
    written = (
        frame.trace.written.get(_place(read)) if read.op in (ops.ATTRIBUTE, ops.ITEM) else None
    )
    if not written or written.moment != frame.trace.effects:
        return read
    owner = read.parts[0]
    name = read.label if read.op == ops.ATTRIBUTE else "__setitem__"
    is_intercepted = not (
        written.label[1] or _is_plain_data(owner)
    ) and frame.environment.intercepts(owner, name)
    return read if is_intercepted else written


def forget(frame: CallFrame, target: Node) -> None:
    """Note a `del`, which the object under test may well notice."""
    frame.trace.effects += 1
    if isinstance(target, tree.Attribute | tree.Subscript):
        frame.escape([frame.evaluate(target.value)])
    elif type(target) is tree.Name:
        frame.variables[target.id] = unknown()
