"""Constant folding: operations on known values, within bounds, without running submitted code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any


class _Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN: Any = _Unknown.UNKNOWN
MAX_LENGTH = 4096
_MAX_NUMBER = 2**128


def apply(function: Callable[..., Any] | None, *arguments: Any) -> Any:
    """Return the result, or UNKNOWN if an argument is unknown, it fails or it is too large."""
    if function is None or any(argument is UNKNOWN for argument in arguments):
        return UNKNOWN
    try:
        result = function(*arguments)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return UNKNOWN
    if isinstance(result, str | bytes | tuple | list) and len(result) > MAX_LENGTH:
        return UNKNOWN
    if type(result) is list:
        return tuple(result)
    return UNKNOWN if isinstance(result, int) and abs(result) > _MAX_NUMBER else result


class ConstantFolder(ABC):
    """One language's operators. Any operand or result may be UNKNOWN. A list is a tuple."""

    @abstractmethod
    def truth(self, value: Any) -> bool | None:
        """Whether a value passes as a condition, or None if that is not known."""

    @abstractmethod
    def text(self, value: Any) -> Any:
        """Spell a value as string interpolation does."""

    @abstractmethod
    def unary(self, op: str, operand: Any) -> Any: ...

    @abstractmethod
    def binary(self, op: str, left: Any, right: Any) -> Any:
        """Fold arithmetic, a comparison, or `[]` for indexing."""

    @abstractmethod
    def call(self, name: str, arguments: Sequence[Any]) -> Any:
        """Fold a call of a pure built-in function, such as `len` or `Math.max`."""

    @abstractmethod
    def method(self, receiver: Any, name: str, arguments: Sequence[Any]) -> Any:
        """Fold a pure method of text, such as `lower`."""

    def compare(self, ops: Sequence[str], operands: Sequence[Any]) -> Any:
        links = [*map(self.binary, ops, operands, operands[1:])]
        if any(link is False for link in links):
            return False
        return UNKNOWN if UNKNOWN in links else True
