"""Python's operators on constants."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from codeoptix_core.languages.folding import MAX_LENGTH, UNKNOWN, ConstantFolder, apply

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


class PythonFolder(ConstantFolder):
    def truth(self, value: Any) -> bool | None:
        return None if value is UNKNOWN else bool(value)

    def text(self, value: Any) -> Any:
        # A tuple here may be a list or a set, which are spelt differently.
        return UNKNOWN if type(value) is tuple else apply(str, value)

    def unary(self, op: str, operand: Any) -> Any:
        return apply(_UNARY.get(op), operand)

    def binary(self, op: str, left: Any, right: Any) -> Any:
        if left is UNKNOWN or right is UNKNOWN:
            return UNKNOWN
        if op in ("*", "%") and not all(isinstance(each, int | float) for each in (left, right)):
            # Repeating or padding text could take any amount of memory.
            is_repeat = op == "*" and isinstance(left, str | bytes) and isinstance(right, int)
            if not is_repeat or max(len(left), right) >= MAX_LENGTH:
                return UNKNOWN
        if op in ("**", "<<") and not (isinstance(right, int | float) and right <= 128):
            return UNKNOWN
        return apply(_BINARY.get(op), left, right)

    def call(self, name: str, arguments: Sequence[Any]) -> Any:
        return apply(_FUNCTIONS.get(name), *arguments)

    def method(self, receiver: Any, name: str, arguments: Sequence[Any]) -> Any:
        if not isinstance(receiver, str | bytes) or name not in _TEXT_METHODS:
            return UNKNOWN
        if name in ("encode", "decode"):
            arguments = ()  # A codec's name would choose what gets imported.
        return apply(getattr(receiver, name, None), *arguments)
