"""Lists, dicts and objects: each known key, position or attribute keeps a value of its own."""

from collections.abc import Collection, Mapping, Sequence

from codeoptix_core.dataflow.taint.values import (
    ANY_KEY,
    CLEAN,
    KEYS,
    Shape,
    TaintValue,
    join,
    join_all,
)
from codeoptix_core.languages.folding import UNKNOWN

_MAX_ITEMS = 48
_MAX_INNER_ITEMS = 400  # Of all its items together, so that nesting cannot multiply the work.
_ADDERS = {"append", "push", "add"}
_SCRAMBLERS = {"remove", "sort", "reverse", "splice", "discard"}
_CHANGERS = {
    *_ADDERS, *_SCRAMBLERS, "set", "setdefault", "setItem", "setFeature", "write", "extend",
    "update", "pop", "shift", "insert", "unshift",
}  # fmt: skip


def key_of(value: TaintValue) -> object:
    return value.const if type(value.const) in (str, int) else ANY_KEY


def _is_too_big(items: Collection[TaintValue]) -> bool:
    if len(items) < _MAX_INNER_ITEMS // _MAX_ITEMS:
        return False
    inner = (len(item.items) for item in items if item.items)
    return len(items) > _MAX_ITEMS or sum(inner) > _MAX_INNER_ITEMS


def list_of(items: Sequence[TaintValue]) -> TaintValue:
    if _is_too_big(items):
        return bag_of(join_all(items))
    return TaintValue(items=dict(enumerate(items)), shape=Shape.LIST)


def bag_of(element: TaintValue) -> TaintValue:
    """Return a list of unknown length."""
    return TaintValue(items={ANY_KEY: join(element, CLEAN)}, shape=Shape.LIST)


def positions(value: TaintValue) -> list[TaintValue] | None:
    """Return a list's items, if all of them and their order are known."""
    if (
        value.shape is not Shape.LIST
        or value.items is None
        or ANY_KEY in value.items
        or value.taints
    ):
        return None
    return list(value.items.values())


def contents(value: TaintValue) -> TaintValue:
    """Return what any one of a container's values could be."""
    held = [item for key, item in (value.items or {}).items() if key != KEYS]
    return join_all([*held, TaintValue(tuple(taint.through(ANY_KEY) for taint in value.taints))])


def by_name(value: TaintValue) -> dict[str, TaintValue]:
    return {key: item for key, item in (value.items or {}).items() if type(key) is str}


def keys(value: TaintValue) -> TaintValue:
    if value.items is not None and KEYS in value.items:
        return value.items[KEYS]
    return TaintValue(tuple(taint.through(KEYS) for taint in value.taints))


def stored(container: TaintValue, key: TaintValue, item: TaintValue) -> TaintValue:
    """Return the container with `item` under `key`."""
    items, slot = dict(container.items or {}), key_of(key)
    is_new_position = container.shape is Shape.LIST and slot not in items
    if slot == ANY_KEY or is_new_position or (slot not in items and _is_too_big(items.values())):
        items[ANY_KEY] = join(items.get(ANY_KEY, CLEAN), item)
        if key.taints and container.shape is not Shape.LIST:
            items[KEYS] = join(keys(container), key)
    else:
        items[slot] = item
    return container.with_items(items)


def held(container: TaintValue, key: object) -> TaintValue | None:
    """Return what is known to be stored under a key, or None if nothing is."""
    items = container.items
    if not items:
        return None
    if type(key) is int and key < 0 and positions(container):
        key += len(items)
    elif key == ANY_KEY or (type(key) is int and key < 0):
        return contents(container)
    exact, loose = items.get(key), items.get(ANY_KEY)
    return join(exact, loose) if exact and loose else exact or loose


def combined(first: TaintValue, second: TaintValue) -> TaintValue:
    """Concatenate two lists, or lay the second dict over the first."""
    front, back = positions(first), positions(second)
    if front is not None and back is not None:
        return list_of(front + back)
    if first.shape is Shape.LIST:
        return stored(first, CLEAN, contents(second))
    if second.shape is Shape.LIST:
        return bag_of(join(contents(first), contents(second)))
    merged = join(first, second)
    return merged.with_items({**(merged.items or {}), **(second.items or {})}, first.shape)


def mutated(
    container: TaintValue,
    method: str,
    args: Sequence[TaintValue],
    keywords: Mapping[str, TaintValue],
) -> tuple[TaintValue, TaintValue] | None:
    """Return the container after a call that changes it, with the call's result."""
    if method not in _CHANGERS:
        return None
    known = positions(container)
    if method in _ADDERS and args and (container.shape is Shape.LIST or not container.name):
        return combined(
            container.with_items(container.items or {}, Shape.LIST), list_of(args)
        ), CLEAN
    if method in ("set", "setdefault", "setItem") and len(args) == 2:
        return stored(container, args[0], args[1]), args[1]
    if method == "setFeature" and len(args) == 2:
        return stored(container, TaintValue(const=args[0].spelling or args[0].name), args[1]), CLEAN
    if method == "set" and len(args) == 3:  # A section, an option and its value.
        return stored(container, TaintValue(const=section_key(args)), args[2]), CLEAN
    if method == "write" and args and container.name.endswith(("StringIO()", "BytesIO()")):
        return stored(container, CLEAN, args[0]), CLEAN
    if not container.shape:
        return None
    if method in ("extend", "update"):
        added = [*args, TaintValue(items={**keywords}, shape=Shape.DICT)] if keywords else args
        return combined(container, join_all(added)), CLEAN
    if container.shape is not Shape.LIST:
        return None
    if method in ("pop", "shift"):
        index = args[0].const if args else -(method == "pop")
        if known and type(index) is int and -len(known) <= index < len(known):
            taken = known.pop(index)
            return list_of(known), taken
        return bag_of(contents(container)), contents(container)
    if method in ("insert", "unshift") and args:
        index = args[0].const if method == "insert" else 0
        if known is not None and type(index) is int:
            return list_of([*known[:index], args[-1], *known[index:]]), CLEAN
        return bag_of(join(contents(container), args[-1])), CLEAN
    if method in _SCRAMBLERS:
        return bag_of(contents(container)), bag_of(contents(container))
    return None


def section_key(args: Sequence[TaintValue]) -> object:
    """Return the one key that stands for a configuration's section and option."""
    section, option = args[0].const, args[1].const
    return f"{section}\n{option}" if type(section) is type(option) is str else UNKNOWN
