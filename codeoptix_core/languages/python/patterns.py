"""Python's `match` statement."""

from collections.abc import Iterator

from codeoptix_core.languages.lowering import ExpressionHandlers, Lowering, Syntax, parts
from codeoptix_core.languages.python.expressions import one_or_tuple
from codeoptix_core.languages.python.statements import body_of
from codeoptix_core.languages.tree import Attribute, Case, Match, Name, Node, Opaque, Unary

_LITERALS = {"string", "concatenated_string", "integer", "float", "true", "false", "none"}


def _match(lowering: Lowering, node: Syntax) -> Node:
    subject = one_or_tuple(lowering, node, node.children_by_field_name("subject"))
    clauses = parts(node.child_by_field_name("body"))
    cases = [_case(lowering, clause) for clause in clauses if clause.type == "case_clause"]
    return Match(*node.byte_range, subject, cases)


def _case(lowering: Lowering, node: Syntax) -> Case:
    patterns = [child for child in node.named_children if child.type == "case_pattern"]
    values: list[Node] = []
    if _is_one(patterns):
        values = _values(lowering, patterns[0])
    elif patterns:
        values = [Opaque(patterns[0].start_byte, patterns[-1].end_byte, "pattern", [])]
    captures = [name for pattern in patterns for name in _captures(lowering, pattern)]
    guard_clause = node.child_by_field_name("guard")
    guard = lowering.inner(guard_clause) if guard_clause else None
    body = body_of(lowering, node, "consequence")
    return Case(*node.byte_range, values, list(dict.fromkeys(captures)), guard, body)


def _is_one(patterns: list[Syntax]) -> bool:
    following = patterns[0].next_sibling if len(patterns) == 1 else None
    return following is not None and following.type != ","


def _values(lowering: Lowering, node: Syntax) -> list[Node]:
    """Return the alternatives of a pattern, or none if it matches anything."""
    kind, inside = node.type, parts(node)
    if kind in _LITERALS:
        sign, value = node.prev_sibling, lowering.expression(node)
        return [
            Unary(sign.start_byte, value.end, "-", value) if sign and sign.type == "-" else value
        ]
    if kind == "dotted_name":
        return [_dotted(lowering, node)] if len(inside) > 1 else []
    if kind == "union_pattern":
        alternatives = [_values(lowering, part) for part in inside]
        is_partial = all(alternatives) and node.children[-1].type != "_"
        return [value for values in alternatives for value in values] if is_partial else []
    if kind in ("case_pattern", "as_pattern") or (kind == "tuple_pattern" and _is_one(inside)):
        return _values(lowering, inside[0]) if inside else []
    return [Opaque(*node.byte_range, "pattern", [])]


def _dotted(lowering: Lowering, node: Syntax) -> Node:
    first, *rest = parts(node)
    value: Node = Name(*first.byte_range, lowering.text(first))
    for part in rest:
        value = Attribute(first.start_byte, part.end_byte, value, lowering.text(part))
    return value


def _captures(lowering: Lowering, node: Syntax) -> Iterator[str]:
    inside = parts(node)
    if node.type == "identifier":
        yield lowering.text(node)
    elif node.type != "dotted_name" or len(inside) == 1:
        # The first part of these names a class or an attribute, and binds nothing.
        for part in inside[node.type in ("class_pattern", "keyword_pattern") :]:
            yield from _captures(lowering, part)


EXPRESSIONS: ExpressionHandlers = {"match_statement": _match}
