"""The least and the greatest that a value can be, whatever the code does."""

from math import inf, isnan

from codeoptix_core.dataflow.assertions import ops
from codeoptix_core.dataflow.assertions.values import SymbolicValue, name_of

BOOLEAN = frozenset(
    {ops.EQUALS, ops.IS, ops.LESS, ops.IN, ops.INSTANCEOF, ops.BOOL, ops.NOT, ops.CALLABLE}
)
ANYTHING = (-inf, inf)
_BY_NAME: dict[str, tuple[float, float]] = {
    **dict.fromkeys(("len", "abs", "count", "call_count", "await_count", "callCount"), (0, inf)),
    **dict.fromkeys(("find", "rfind", "indexOf", "lastIndexOf", "findIndex"), (-1, inf)),
    **dict.fromkeys(("status_code", "statusCode"), (100, 599)),
    **dict.fromkeys(BOOLEAN, (0, 1)),
}
# As plain attributes, or with no argument, these may be anybody's own.
_ONLY_AS_SEARCHES = frozenset({"count", "find", "rfind"})
_MAX_DEPTH = 4


def range_of(value: SymbolicValue, depth: int = _MAX_DEPTH) -> tuple[float, float]:
    op, parts = value.op, value.parts
    if op == ops.CONSTANT:
        is_number = isinstance(value.label, int | float) and (
            abs(value.label) < 2**53 or abs(value.label) == inf
        )
        return (value.label, value.label) if is_number and not isnan(value.label) else ANYTHING
    if op in _BY_NAME:
        return _BY_NAME[op]
    if op == ops.ATTRIBUTE:
        return ANYTHING if value.label in _ONLY_AS_SEARCHES else _BY_NAME.get(value.label, ANYTHING)
    if not depth or not parts:
        return ANYTHING
    if op == ops.CALL:
        return _of_call(value, depth)
    if op in (ops.INT, ops.FLOAT):
        return range_of(parts[0], depth - 1)
    if op in (ops.PLUS, ops.BIT_OR, ops.STAR, ops.POWER) and len(parts) == 2:
        return _of_arithmetic(op, range_of(parts[0], depth - 1), range_of(parts[1], depth - 1))
    return ANYTHING


def _of_call(call: SymbolicValue, depth: int) -> tuple[float, float]:
    callee, *arguments = call.parts
    name = name_of(callee)
    if name in ("max", "Math.max", "min", "Math.min") and len(arguments) > 1:
        lows, highs = zip(*(range_of(each, depth - 1) for each in arguments), strict=True)
        pick = max if name.endswith("max") else min
        return pick(lows), pick(highs)
    return _BY_NAME.get(name, ANYTHING) if callee.op == ops.ATTRIBUTE and arguments else ANYTHING


def _of_arithmetic(
    op: str, left: tuple[float, float], right: tuple[float, float]
) -> tuple[float, float]:
    if op == ops.POWER:
        return (0, inf) if right == (2, 2) else ANYTHING
    if op == ops.STAR:
        return (0, 0) if (0, 0) in (left, right) and ANYTHING not in (left, right) else ANYTHING
    if min(left[0], right[0]) < 0:
        return ANYTHING
    return left[0] + right[0] if op == ops.PLUS else max(left[0], right[0]), left[1] + right[1]
