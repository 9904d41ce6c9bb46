"""Ways to read the shared tree that need no analysis."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

from codeoptix_core.languages.tree import (
    Attribute,
    Call,
    Class,
    Const,
    Dictionary,
    Function,
    Name,
    Node,
)

_PLAIN_TYPES = {"int", "str", "bool", "Any", "str | None", "list[str]", "Extent | None"}
_KINDS: list[type[Node]] = [Node, *Node.__subclasses__()]
_CHILD_FIELDS = {
    kind: tuple(field.name for field in fields(kind) if field.type not in _PLAIN_TYPES)
    for kind in _KINDS
}
# Fingerprints are made from `shape`, so a new field must stay out of it, with `repr=False`.
_CONTENT_FIELDS = {kind: tuple(f.name for f in fields(kind)[2:] if f.repr) for kind in _KINDS}


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for name in _CHILD_FIELDS[type(node)]:
        child = getattr(node, name)
        if type(child) is list:
            found += child
        elif child is not None:
            found.append(child)
    return found


def walk(nodes: Iterable[Node], *, into_definitions: bool = True) -> Iterator[Node]:
    """Yield `nodes` and all below them, parents first, without recursion."""
    pending = list(nodes)[::-1]
    while pending:
        node = pending.pop()
        yield node
        if _CHILD_FIELDS[type(node)] and (into_definitions or type(node) not in (Function, Class)):
            pending += reversed(children(node))


def dotted_name(node: Node) -> str | None:
    """Spell `a.b.c` as written, or return None for any other expression."""
    suffix = ""
    while type(node) is Attribute:
        suffix = f".{node.attr}{suffix}"
        node = node.value
    return node.id + suffix if type(node) is Name else None


def last_name(node: Node) -> str:
    """Return `c` for `c`, `a.b.c` and `a().c()`, and an empty string when there is no name."""
    while type(node) is Call:
        node = node.func
    return node.attr if type(node) is Attribute else node.id if type(node) is Name else ""


def first_offset(node: Node) -> int:
    """Return where a node's source begins. A definition's decorators stand before its `start`."""
    return min([node.start, *(each.start for each in getattr(node, "decorators", ()))])


def argument(call: Call, position: int, *names: str) -> Node | None:
    """Return an argument that is given by name, or else by position."""
    by_position = call.args[position] if 0 <= position < len(call.args) else None
    return keyword_argument(call, *names) or by_position


def keyword_argument(call: Call, *names: str) -> Node | None:
    """Return an argument that is given by keyword, or in an object of options."""
    for keyword in call.keywords:
        if keyword.name in names:
            return keyword.value
    for options in reversed(call.args):
        for entry in options.entries if type(options) is Dictionary else ():
            if type(entry.key) is Const and entry.key.value in names:
                return entry.value
    return None


def shape(node: Node) -> str:
    """Spell a node so that layout, quotes, comments and position make no difference."""
    parts = []
    for part in walk([node]):
        parts.append(type(part).__name__)
        for name in _CONTENT_FIELDS[type(part)]:
            value = getattr(part, name)
            if name not in _CHILD_FIELDS[type(part)]:
                parts.append(repr(value))
            else:
                parts.append(str(len(value) if type(value) is list else int(value is not None)))
    return " ".join(parts)
