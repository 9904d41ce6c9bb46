"""TypeScript's types, spelt as Python would: `a.B`, `Array[T]`, `T | None`."""

from codeoptix_core.languages.lowering import Lowering, Syntax, parts
from codeoptix_core.languages.tree import (
    Attribute,
    Binary,
    Collection,
    Const,
    Name,
    Node,
    Opaque,
    Subscript,
)


def annotation_of(lowering: Lowering, parent: Syntax, field: str = "type") -> Node | None:
    """Lower a declaration's type. One that is marked `?` admits None."""
    node = parent.child_by_field_name(field)
    if node is None:
        return None
    annotation = lower_type(lowering, node)
    if (mark := node.prev_sibling) and mark.type == "?":
        return Binary(*node.byte_range, [annotation, Const(*mark.byte_range, None)], ["|"])
    return annotation


def lower_type(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    match node.type, parts(node):
        case "type_identifier" | "predefined_type" | "identifier", _:
            return Name(start, end, lowering.text(node))
        case "type_annotation" | "parenthesized_type" | "readonly_type", [inner]:
            return lower_type(lowering, inner)
        case "literal_type", [literal]:
            return lowering.expression(literal)
        case "nested_type_identifier" | "nested_identifier", [owner, name]:
            return Attribute(start, end, lower_type(lowering, owner), lowering.text(name))
        case "array_type", [item]:
            return Subscript(start, end, Name(start, start, "Array"), lower_type(lowering, item))
        case "generic_type", [generic, arguments]:
            items = [lower_type(lowering, item) for item in parts(arguments)]
            index = items[0] if len(items) == 1 else Collection(start, end, "tuple", items)
            return Subscript(start, end, lower_type(lowering, generic), index)
        case "union_type", _:
            return _union(lowering, node)
    return Opaque(start, end, node.type, [])


def _union(lowering: Lowering, node: Syntax) -> Node:
    members: list[Node] = []
    pending = [node]
    while pending:
        member = pending.pop()
        if member.type == "union_type":
            pending += reversed(parts(member))
        else:
            members.append(lower_type(lowering, member))
    if len(members) == 1:
        return members[0]
    return Binary(node.start_byte, node.end_byte, members, ["|"] * (len(members) - 1))
