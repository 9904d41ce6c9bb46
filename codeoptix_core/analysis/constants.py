"""Works out operations on known values, within bounds, and without running submitted code."""

import operator
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node


class _Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN: Any = _Unknown.UNKNOWN
_MAX_LENGTH = 4096
_MAX_NUMBER = 2**128

_UNARY: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
}
_BINARY: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda item, whole: item in whole,
    "not in": lambda item, whole: item not in whole,
    "is": lambda left, right: type(left) is type(right) and left == right,
    "is not": lambda left, right: type(left) is not type(right) or left != right,
    "[]": operator.getitem,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (abs, bool, float, int, len, max, min, str, sum)
}
_TEXT_METHODS = {
    *("capitalize", "count", "decode", "encode", "endswith", "find", "isalnum", "isalpha"),
    *("isdigit", "lower", "lstrip", "rstrip", "split", "startswith", "strip", "title", "upper"),
}


def _apply(function: Callable[..., Any] | None, *arguments: Any) -> Any:
    if function is None or any(argument is UNKNOWN for argument in arguments):
        return UNKNOWN
    try:
        result = function(*arguments)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return UNKNOWN
    if isinstance(result, str | bytes | tuple | list) and len(result) > _MAX_LENGTH:
        return UNKNOWN
    return UNKNOWN if isinstance(result, int) and abs(result) > _MAX_NUMBER else result


def fold_unary(op: str, operand: Any) -> Any:
    return _apply(_UNARY.get(op), operand)


def fold_binary(op: str, left: Any, right: Any) -> Any:
    """Fold arithmetic, a comparison, or `[]` for indexing."""
    if op in ("*", "%") and not (isinstance(left, int | float) and isinstance(right, int | float)):
        # Repeating or padding text could take any amount of memory.
        is_small = isinstance(left, str | bytes) and isinstance(right, int) and right < _MAX_LENGTH
        if op == "%" or not is_small or len(left) > _MAX_LENGTH:
            return UNKNOWN
    if op in ("**", "<<") and not (isinstance(right, int | float) and right <= 128):
        return UNKNOWN
    return _apply(_BINARY.get(op), left, right)


def fold_compare(ops: Sequence[str], operands: Sequence[Any]) -> Any:
    links = [*map(fold_binary, ops, operands, operands[1:])]
    if any(link is False for link in links):
        return False
    return UNKNOWN if UNKNOWN in links else True


def fold_call(name: str, arguments: Sequence[Any]) -> Any:
    """Fold a call of a pure built-in function, such as `len`."""
    return _apply(_FUNCTIONS.get(name), *arguments)


def fold_method(receiver: Any, name: str, arguments: Sequence[Any]) -> Any:
    """Fold a pure method of text, such as `lower`."""
    if not isinstance(receiver, str | bytes) or name not in _TEXT_METHODS:
        return UNKNOWN
    if name in ("encode", "decode"):
        arguments = ()  # A codec's name would choose what gets imported.
    result = _apply(getattr(receiver, name, None), *arguments)
    return tuple(result) if type(result) is list else result


def constant(node: Node | None, lookup: Callable[[Node], Any] = lambda _: UNKNOWN) -> Any:
    """Return an expression's value, or UNKNOWN. Lists and sets come back as tuples.

    `lookup` gives the value of any part that is not a literal or an operation, such as a name.
    """
    match node:
        case None:
            return UNKNOWN
        case tree.Const():
            return node.value
        case tree.Unary():
            return fold_unary(node.op, constant(node.operand, lookup))
        case tree.Binary():
            value = constant(node.operands[0], lookup)
            for op, operand in zip(node.ops, node.operands[1:], strict=True):
                value = fold_binary(op, value, constant(operand, lookup))
            return value
        case tree.Compare():
            return fold_compare(node.ops, [constant(each, lookup) for each in node.operands])
        case tree.Collection():
            return _apply(lambda *items: items, *(constant(item, lookup) for item in node.items))
        case tree.Template():
            parts = (constant(part, lookup) for part in node.parts)
            return _apply(lambda *known: "".join(map(str, known)), *parts)
    return lookup(node)
