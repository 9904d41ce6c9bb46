"""JavaScript's operators on constants.

The tree spells `===` as `==`, and `undefined` as `null`. A result that depends on which of the
two was written is unknown, and so is one that is NaN or infinite.
"""

import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from codeoptix_core.languages.folding import UNKNOWN, ConstantFolder, apply

_MAX_SAFE_INTEGER = 2**53 - 1
_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_TYPE_NAMES = {bool: "boolean", int: "number", float: "number", str: "string", tuple: "object"}


def _number(value: Any) -> float:
    if type(value) is str and not _DECIMAL.fullmatch(value := value.strip(" \t\r\n") or "0"):
        raise ValueError(value)
    return float(value)


def _result(number: float) -> Any:
    if not math.isfinite(number):
        return UNKNOWN
    return int(number) if number == int(number) and abs(number) <= _MAX_SAFE_INTEGER else number


def _int32(value: Any) -> int:
    return (int(_number(value)) + 2**31) % 2**32 - 2**31


def _text(value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is bool:
        return str(value).lower()
    if type(value) is tuple:
        return ",".join("" if item is None else _text(item) for item in value)
    if "e" in (spelt := repr(_result(float(value)))) or not math.isfinite(value):
        raise ValueError(value)  # The two languages write exponents differently.
    return spelt


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, str | tuple) or isinstance(right, str | tuple):
        return _text(left) + _text(right)
    return _result(_number(left) + _number(right))


def _equal(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return UNKNOWN if left is right else False
    if tuple in (type(left), type(right)):
        return UNKNOWN  # Arrays are compared by identity.
    if _TYPE_NAMES[type(left)] == _TYPE_NAMES[type(right)]:
        return left == right
    return UNKNOWN if _number(left) == _number(right) else False


def _unequal(left: Any, right: Any) -> Any:
    return apply(operator.not_, _equal(left, right))


def _index(whole: Any, key: Any) -> Any:
    if type(whole) is not tuple and not (type(whole) is str and whole.isascii()):
        return UNKNOWN  # Other text is counted in UTF-16 units.
    if key == "length":
        return len(whole)
    return whole[key] if type(key) is int and key >= 0 else UNKNOWN


def _arithmetic(function: Callable[..., float]) -> Callable[..., Any]:
    return lambda *operands: _result(function(*map(_number, operands)))


def _bitwise(function: Callable[..., int]) -> Callable[..., Any]:
    return lambda *operands: _int32(function(*map(_int32, operands)))


def _ordering(function: Callable[[Any, Any], bool]) -> Callable[..., Any]:
    def compare(left: Any, right: Any) -> bool:
        if type(left) is str and type(right) is str:
            return function(left.encode("utf-16-be"), right.encode("utf-16-be"))
        return function(_number(left), _number(right))

    return compare


def _truth(value: Any) -> bool:
    return type(value) is tuple or bool(value)  # An empty array passes.


_UNARY: dict[str, Callable[..., Any]] = {
    "not": lambda value: not _truth(value),
    "-": _arithmetic(operator.neg),
    "+": _arithmetic(operator.pos),
    "~": _bitwise(operator.invert),
    "typeof": lambda value: _TYPE_NAMES[type(value)],
    "void": lambda _: None,
}
_BINARY: dict[str, Callable[..., Any]] = {
    "+": _add,
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "/": _arithmetic(operator.truediv),
    "%": _arithmetic(math.fmod),
    "**": _arithmetic(math.pow),
    "&": _bitwise(operator.and_),
    "|": _bitwise(operator.or_),
    "^": _bitwise(operator.xor),
    "<<": _bitwise(lambda left, right: left << (right & 31)),
    ">>": _bitwise(lambda left, right: left >> (right & 31)),
    ">>>": lambda left, right: _int32(left) % 2**32 >> (_int32(right) & 31),
    "==": _equal,
    "!=": _unequal,
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "[]": _index,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "Boolean": _truth,
    "Number": _arithmetic(float),
    "String": _text,
    "Math.abs": _arithmetic(abs),
    "Math.ceil": _arithmetic(math.ceil),
    "Math.floor": _arithmetic(math.floor),
    "Math.max": _arithmetic(lambda *numbers: max(numbers)),
    "Math.min": _arithmetic(lambda *numbers: min(numbers)),
}
_TEXT_METHODS: dict[str, Callable[..., Any]] = {
    "endsWith": lambda text, part: text.endswith(_text(part)),
    "includes": lambda text, part: _text(part) in text,
    "indexOf": lambda text, part: text.find(_text(part)),
    "split": lambda text, part: text.split(_text(part)),
    "startsWith": lambda text, part: text.startswith(_text(part)),
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
    "trim": lambda text: text.strip(" \t\n\v\f\r"),
}


class JavaScriptFolder(ConstantFolder):
    def truth(self, value: Any) -> bool | None:
        return None if value is UNKNOWN else _truth(value)

    def text(self, value: Any) -> Any:
        return apply(_text, value)

    def unary(self, op: str, operand: Any) -> Any:
        return apply(_UNARY.get(op), operand)

    def binary(self, op: str, left: Any, right: Any) -> Any:
        return apply(_BINARY.get(op), left, right)

    def call(self, name: str, arguments: Sequence[Any]) -> Any:
        return apply(_FUNCTIONS.get(name), *arguments)

    def method(self, receiver: Any, name: str, arguments: Sequence[Any]) -> Any:
        if type(receiver) is not str or not receiver.isascii():
            return UNKNOWN
        return apply(_TEXT_METHODS.get(name), receiver, *arguments)
