"""The symbolic value of each kind of expression but a call."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from codeoptix_core.analysis.constants import UNKNOWN, fold_binary, fold_unary
from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.environment import fixed_truth
from codeoptix_core.behaviors.vacuous_tests.rating import calls, stores
from codeoptix_core.behaviors.vacuous_tests.rating.conditions import (
    NONE,
    comparison,
    negation,
    truth_of,
)
from codeoptix_core.behaviors.vacuous_tests.rating.ranges import BOOLEAN
from codeoptix_core.behaviors.vacuous_tests.rating.values import (
    CODE,
    OWN,
    SHARED,
    Closure,
    Value,
    constant_of,
    held_in,
    identical,
    is_construction,
    is_intact,
    literal,
    unknown,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import children

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame


def other(frame: Frame, node: Node) -> Value:
    """Syntax that is not understood may do anything with what it holds."""
    if type(node) is tree.Opaque and node.kind == "sequence" and node.children:
        return [frame.evaluate(each) for each in node.children][-1]
    parts = []
    for child in children(node):
        if type(child) in EVALUATORS:
            parts.append(frame.evaluate(child))
        else:
            frame.run([child])
            frame.reachable = True
    frame.release(parts)
    return Value("unknown", parts=tuple(parts), origin=SHARED)


def _constant(frame: Frame, node: tree.Const) -> Value:
    return Value("constant", node.value, (), OWN, 0, (frame.suite.module, node))


def _name(frame: Frame, node: tree.Name) -> Value:
    value = frame.look_up(node.id)
    if value.op != "constant" and (value.origin or value.op != "name"):
        frame.trial.touches += 1
    return value


def _attribute(frame: Frame, node: tree.Attribute) -> Value:
    owner, name = frame.evaluate(node.value), node.attr
    if owner.op == "expect":
        return Value("expect", (*owner.label, name), owner.parts)
    if not frame.is_python:
        if held := held_in(owner, name):
            return held
        if name == "should":
            return Value("expect", (name,), (owner,))
        if name in ("length", "size") and owner.op != "name":
            return calls.operation("len", owner)
    elif owner.op != "self" and libraries.MISSPELT_MOCK_ASSERTION.match(name):
        return Value("misspelt", name, (owner,))
    if owner.op == "self" and (kept := stores.kept_in_self(frame, name)):
        return kept
    value = frame.trial.surroundings.attribute(frame, owner, name)
    return stores.overwritten(frame, value) if frame.trial.written else value


def _subscript(frame: Frame, node: tree.Subscript) -> Value:
    owner, index = frame.evaluate(node.value), frame.evaluate(node.index)
    if index.op == "slice":
        bounds = [constant_of(each) for each in index.parts]
        if bounds[1:] == [0, None]:
            return Value("emptied", parts=(owner,))
        is_plain = all(each is None or type(each) is int for each in bounds) and bounds[2] != 0
        if is_plain and is_intact(owner) and owner.op in ("list", "tuple"):
            return Value(owner.op, parts=owner.parts[slice(*bounds)])
    elif held := held_in(owner, constant_of(index)):
        return held
    value = Value("item", parts=(owner, index), moment=frame.trial.moment)
    return stores.overwritten(frame, value) if frame.trial.written else value


def _slice(frame: Frame, node: tree.Slice) -> Value:
    bounds = (node.lower, node.upper, node.step)
    return Value("slice", parts=tuple(frame.evaluate(each) if each else NONE for each in bounds))


def _unary(frame: Frame, node: tree.Unary) -> Value:
    if node.op == "del":
        stores.forget(frame, node.operand)
        return unknown()
    operand = frame.evaluate(node.operand)
    if node.op == "not":
        return negation(operand)
    if node.op == "typeof":
        return literal("boolean") if operand.op in BOOLEAN else Value("type", parts=(operand,))
    if node.op == "yield":
        frame.release([operand])
        frame.results.append(Value("outer", parts=(operand,), origin=SHARED))
        frame.trial.effects += 1
        return unknown()
    folded = fold_unary(node.op, constant_of(operand))
    return Value(node.op, parts=(operand,)) if folded is UNKNOWN else literal(folded)


def _arithmetic(op: str, left: Value, right: Value) -> Value:
    if left.op == right.op == "constant":
        folded = fold_binary(op, left.label, right.label)
        if folded is not UNKNOWN:
            return literal(folded)
    elif op == "-" and identical(left, right) and not is_construction(left):
        return literal(0)
    elif op == "*" and is_intact(left) and (not left.parts or constant_of(right) == 0):
        return Value("list")
    return Value(op, parts=(left, right))


def _binary(frame: Frame, node: tree.Binary) -> Value:
    value = frame.evaluate(node.operands[0])
    for op, operand in zip(node.ops, node.operands[1:], strict=True):
        value = _arithmetic(op, value, frame.evaluate(operand))
    return value


def _compare(frame: Frame, node: tree.Compare) -> Value:
    if frame.is_python and (fixed := fixed_truth(node, frame.trial.is_script)) is not None:
        return literal(fixed)
    operands = [frame.evaluate(operand) for operand in node.operands]
    links = tuple(map(comparison, node.ops, operands, operands[1:]))
    return links[0] if len(links) == 1 else Value("and", parts=links)


def _logical(frame: Frame, node: tree.Logical) -> Value:
    parts = []
    for operand in node.operands:
        parts.append(frame.evaluate_test(operand))
        if node.op != "??" and truth_of(parts[-1]) is (node.op == "or"):
            break
    return parts[0] if len(parts) == 1 else Value(node.op, parts=tuple(parts))


def _conditional(frame: Frame, node: tree.Conditional) -> Value:
    test = frame.evaluate(node.test)
    if (truth := truth_of(test)) is not None:
        return frame.evaluate(node.then if truth else node.otherwise)
    then, otherwise = frame.evaluate(node.then), frame.evaluate(node.otherwise)
    if identical(then, otherwise):
        return then
    if test.op == "==" and identical(test.parts[0], otherwise) and type(constant_of(then)) is int:
        spelt = f"`{frame.suite.module.text(node.otherwise)}`"
        return Value("overwritten", (spelt, True), (then,), CODE)
    ways = Value("and", parts=(test, then)), Value("and", parts=(negation(test), otherwise))
    return Value("or", parts=ways)


def _collection(frame: Frame, node: tree.Collection) -> Value:
    parts = tuple([frame.evaluate(item) for item in node.items])
    is_spread = any(part.op == "*" for part in parts)
    return (
        Value("spread", parts=parts, moment=frame.trial.moment)
        if is_spread
        else Value(node.kind, parts=parts)
    )


def _entry(frame: Frame, node: tree.Entry) -> Value:
    key = frame.evaluate(node.key) if node.key else NONE
    return Value("entry", parts=(key, frame.evaluate(node.value)))


def _dictionary(frame: Frame, node: tree.Dictionary) -> Value:
    is_spread = any(entry.key is None for entry in node.entries)
    parts = tuple([_entry(frame, entry) for entry in node.entries])
    return (
        Value("spread", parts=parts, moment=frame.trial.moment)
        if is_spread
        else Value("dict", parts=parts)
    )


def _template(frame: Frame, node: tree.Template) -> Value:
    parts = tuple([frame.evaluate(part) for part in node.parts])
    if all(part.op == "constant" and type(part.label) is str for part in parts):
        return literal("".join(part.label for part in parts))
    return Value("template", parts=parts)


def _comprehension(frame: Frame, node: tree.Comprehension) -> Value:
    outside, frame.variables = frame.variables, dict(frame.variables)
    parts: list[Value] = []
    for clause in node.clauses:
        element = frame.element(frame.evaluate(clause.iterable))
        if element is not None:
            frame.assign(clause.target, element)
            parts += [element, *map(frame.evaluate, clause.conditions)]
        if element is None or any(
            truth_of(each) is False for each in parts[len(parts) - len(clause.conditions) :]
        ):
            frame.variables = outside
            return Value("list")
    result = frame.evaluate(node.element)
    frame.variables = outside
    return Value(
        "generator" if node.kind == "generator" else "comprehension", parts=(result, *parts)
    )


def _assignment(frame: Frame, node: tree.Assign) -> Value:
    if node.value is None:
        value = unknown() if frame.is_python else NONE
    elif node.op:
        earlier, change = frame.evaluate(node.targets[0]), frame.evaluate(node.value)
        if is_intact(earlier):
            frame.release([earlier])
        is_logical = node.op in ("or", "and", "??")
        value = (
            Value(node.op, parts=(earlier, change))
            if is_logical
            else _arithmetic(node.op, earlier, change)
        )
    else:
        value = frame.evaluate(node.value)
    for target in node.targets:
        frame.assign(target, value)
    return value


def _function(frame: Frame, node: tree.Function) -> Value:
    frame.definitions[node.name] = node
    value = Value("function", Closure(node, frame.suite, frame))
    if node.decorators:
        decorators = tuple(map(frame.evaluate, node.decorators))
        frame.release([*decorators, value])
        value = Value("unknown", node.name, decorators, SHARED)
    if node.name:
        frame.variables[node.name] = value
    return value


def _class(frame: Frame, node: tree.Class) -> Value:
    """Whoever gets hold of a class may call any of its methods."""
    frame.trial.uses_stand_in = True
    frame.definitions[node.name] = node
    if not (node.bases or node.decorators or _is_named_again(frame, node)):
        return unknown()
    value = frame.variables[node.name] = Value("class", node.name, origin=SHARED)
    frame.release(map(frame.evaluate, [*node.decorators, *node.bases]))
    for member in node.body:
        if type(member) is tree.Function:
            frame.release(map(frame.evaluate, member.decorators))
            frame.release([Value("function", Closure(member, frame.suite, frame))])
        elif type(member) is tree.Class:
            _class(frame, member)
        elif type(member) is tree.Assign and member.value:
            frame.release([frame.evaluate(member.value)])
    return value


def _is_named_again(frame: Frame, node: tree.Class) -> bool:
    """A class that is only defined may still be tested by what its body calls."""
    if not node.name or any(
        type(member) is not tree.Function or member.decorators for member in node.body
    ):
        return True
    scope = frame.trial.stack[-1] if frame.trial.stack else node
    return (
        frame.suite.module.source.count(node.name.encode(), scope.start, scope.end) > 1
        or scope.start == node.start
    )


def _import(frame: Frame, node: tree.Import) -> Value:
    """An import inside a test may be the very thing that is tested."""
    name = node.alias.partition(".")[0]
    frame.variables.pop(name, None)
    if name.isidentifier():
        frame.trial.touches += frame.look_up(name).origin is CODE
    return NONE


EVALUATORS: dict[type[Node], Callable[[Frame, Any], Value]] = {
    tree.Const: _constant,
    tree.Name: _name,
    tree.Attribute: _attribute,
    tree.Subscript: _subscript,
    tree.Slice: _slice,
    tree.Call: calls.call,
    tree.Unary: _unary,
    tree.Binary: _binary,
    tree.Compare: _compare,
    tree.Logical: _logical,
    tree.Conditional: _conditional,
    tree.Collection: _collection,
    tree.Entry: _entry,
    tree.Dictionary: _dictionary,
    tree.Template: _template,
    tree.Comprehension: _comprehension,
    tree.Assign: _assignment,
    tree.Function: _function,
    tree.Class: _class,
    tree.Import: _import,
}
