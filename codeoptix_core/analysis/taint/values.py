"""What the interpreter knows of a value. Branches share values, so none is ever changed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from codeoptix_core.analysis.constants import UNKNOWN
from codeoptix_core.analysis.taint.taints import UNCERTAIN, Facts, Taints, either, union

# Keys of `Value.items`: what was stored under keys that are not known, and those keys themselves.
ANY_KEY, KEYS = ("any",), ("keys",)
BOUND = "bound"  # The shape of a function whose items are keywords that it will be given.
HOLE = "\0"
_MAX_DEPTH = 4


@dataclass(slots=True, eq=False)
class Value:
    taints: Taints = ()  # Its own. Those of its items are apart.
    # How it was reached from a library, as in `sqlite3.connect().cursor`, or `?db` if unknown.
    name: str = ""
    const: Any = UNKNOWN
    text: str | None = None  # For text that was built: its known parts, with a HOLE for each other.
    target: Any = None  # The submitted module, class or function that it is, or its `Instance`.
    items: dict[Any, Value] | None = None
    shape: str = ""  # `list` or `dict` if `items` is all that it holds.
    implies: tuple[Facts, Facts] | None = None  # What follows if it is false, and if it is true.

    def __eq__(self, other: object) -> bool:
        """Alike enough that another round of a loop would show nothing new."""
        return self is other or (
            type(other) is Value
            and (self.const is UNKNOWN) == (other.const is UNKNOWN)
            and self._sources() == other._sources()
        )

    def _sources(self) -> set[str]:
        """One value of uncertain origin is as doubtful as two."""
        return {"" if taint.origin in UNCERTAIN else taint.root for taint in self.all_taints()}

    @property
    def spelling(self) -> str:
        """Its text as far as that is known."""
        return self.const if type(self.const) is str else self.text or ""

    def all_taints(self, depth: int = _MAX_DEPTH) -> Taints:
        taints = self.taints
        if self.items and depth:
            for item in self.items.values():
                if item.taints or item.items:
                    taints = union(taints, item.all_taints(depth - 1))
        return taints

    def with_items(self, items: dict[Any, Value] | None, shape: str | None = None) -> Value:
        shape = self.shape if shape is None else shape
        return Value(self.taints, self.name, UNKNOWN, self.text, self.target, items, shape)

    def with_taints(self, taints: Taints) -> Value:
        return Value(
            taints,
            self.name,
            self.const,
            self.text,
            self.target,
            self.items,
            self.shape,
            self.implies,
        )

    def mapped(self, change: Callable[[Taints], Taints], depth: int = _MAX_DEPTH) -> Value:
        """Change its taints, and those of its items."""
        taints = change(self.taints) if self.taints else ()
        changed = self if taints is self.taints else self.with_taints(taints)
        if self.items and depth:
            items = {key: item.mapped(change, depth - 1) for key, item in self.items.items()}
            if any(items[key] is not item for key, item in self.items.items()):
                return changed.with_items(items)
        return changed


CLEAN = Value()
NONE = Value(const=None)


def taints_of(values: Iterable[Value]) -> Taints:
    taints: Taints = ()
    for value in values:
        if value.taints or value.items:
            taints = union(taints, value.all_taints())
    return taints


def join(first: Value, second: Value, depth: int = _MAX_DEPTH) -> Value:
    """Return a value that stands for either."""
    if first is second:
        return first
    if second is CLEAN and first.const is UNKNOWN and not first.implies:
        return first
    is_same = type(first.const) is type(second.const) and first.const == second.const
    joined = Value(
        union(first.taints, second.taints),
        second.name if first.name[:1] in "?" and second.name else first.name,
        first.const if is_same else UNKNOWN,
        max(first.spelling, second.spelling, key=len) or None,
        first.target or second.target,
    )
    if first.implies and second.implies:
        (false_1, true_1), (false_2, true_2) = first.implies, second.implies
        joined.implies = either(false_1, false_2), either(true_1, true_2)
    if first.items is None or second.items is None:
        whole = second if first.items is None else first
        joined.items = whole.items
        joined.shape = whole.shape
    elif depth:
        joined.items = dict(first.items)
        for key, item in second.items.items():
            known = joined.items.get(key)
            joined.items[key] = join(known, item, depth - 1) if known else _uncertain(item)
        for key in first.items.keys() - second.items.keys():
            joined.items[key] = _uncertain(first.items[key])
        joined.shape = first.shape if first.shape == second.shape else ""
        if joined.shape == "list" and len(first.items) != len(second.items):
            joined.items.setdefault(ANY_KEY, CLEAN)  # Its length is no longer known.
    else:
        joined.taints = taints_of([first, second])
    return joined


def join_all(values: Iterable[Value]) -> Value:
    remaining = iter(values)
    return reduce(join, remaining, next(remaining, CLEAN))


def _uncertain(value: Value) -> Value:
    if value.const is UNKNOWN:
        return value
    return Value(value.taints, value.name, UNKNOWN, value.spelling or None)


def widened(value: Value) -> Value:
    """Return a shared variable as another function must see it: anyone may have changed it."""
    if value.items:
        return value.with_items({key: _unless_text(item) for key, item in value.items.items()})
    return _unless_text(value)


def _unless_text(value: Value) -> Value:
    return value if value.const and type(value.const) is str else _uncertain(value)
