"""Handlers for the syntax that the languages have in common."""

from codeoptix_core.languages.lowering import Lowering, Syntax, parts
from codeoptix_core.languages.tree import Call, Const, Jump, Name, Node, Raise, Return, Unary


def operator_of(node: Syntax) -> str:
    operator = node.child_by_field_name("operator")
    return "" if operator is None else operator.type


def name(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    start, end = lowering.offsets[start], lowering.offsets[end]
    return Name(start, end, lowering.spellings[lowering.source[start:end]])


def awaited(lowering: Lowering, node: Syntax) -> Node:
    value = lowering.inner(node)
    if type(value) is Call:
        value.awaited = True
    return value


def unpacking(lowering: Lowering, node: Syntax) -> Node:
    return Unary(*node.byte_range, "*", lowering.inner(node))


def yielding(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    return Unary(start, end, "yield", _operand(lowering, node) or Const(end, end, None))


def returning(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    start, end = lowering.offsets[start], lowering.offsets[end]
    return Return(start, end, _operand(lowering, node))


def raising(lowering: Lowering, node: Syntax) -> Node:
    return Raise(*node.byte_range, _operand(lowering, node))


def jump(lowering: Lowering, node: Syntax) -> Node:
    return Jump(*node.byte_range, node.type.removesuffix("_statement"))


def _operand(lowering: Lowering, node: Syntax) -> Node | None:
    return lowering.inner(node) if parts(node) else None
