"""Python's expressions."""

import codecs
import re
from collections.abc import Callable
from typing import Any

from tree_sitter import Node as Syntax

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node

_IGNORED = {"comment", "line_continuation"}
_KEYWORD_VALUES = {"true": True, "false": False, "none": None, "ellipsis": ...}
_TRANSPARENT = ("parenthesized_expression", "type", "as_pattern_target", "decorator")
_COLLECTIONS = {
    "list": "list",
    "list_pattern": "list",
    "set": "set",
    "tuple": "tuple",
    "tuple_pattern": "tuple",
    "expression_list": "tuple",
    "pattern_list": "tuple",
}
_COMPREHENSIONS = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "generator",
}
_ESCAPE = re.compile(r"""\\(?:[\n\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2})""")
_TEXT_ESCAPE = re.compile(_ESCAPE.pattern + r"|\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[ -|]+?\})")


def parts(node: Syntax) -> list[Syntax]:
    return [child for child in node.named_children if child.type not in _IGNORED]


def _unescape(escape: re.Match[str]) -> str:
    return codecs.decode(escape[0].encode(), "unicode_escape", "replace")


class Expressions:
    """A method `_x` lowers the grammar's node `x`. Any other node becomes an `Opaque`."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.lowerers: dict[str, Callable[[Syntax], Any]] = {
            **{name[1:]: getattr(self, name) for name in dir(self) if re.match("_[a-z]", name)},
            **dict.fromkeys(_KEYWORD_VALUES, self.keyword_value),
            **dict.fromkeys(_TRANSPARENT, self.inner),
            **dict.fromkeys(_COLLECTIONS, self.collection),
            **dict.fromkeys(_COMPREHENSIONS, self.comprehension),
            **dict.fromkeys(("integer", "float"), self.number),
            **dict.fromkeys(("list_splat", "list_splat_pattern"), self.unpacking),
            **dict.fromkeys(("assignment", "augmented_assignment"), self.assignment),
        }

    def lower(self, node: Syntax) -> Node:
        lowered: Node = self.lowerers.get(node.type, self.opaque)(node)
        return lowered

    def optional(self, node: Syntax, field: str) -> Node | None:
        child = node.child_by_field_name(field)
        return None if child is None else self.lower(child)

    def field(self, node: Syntax, field: str) -> Node:
        child = node.child_by_field_name(field)
        return self.one_or_tuple(node, []) if child is None else self.lower(child)

    def text(self, node: Syntax | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def one_or_tuple(self, node: Syntax, items: list[Syntax]) -> Node:
        if len(items) == 1:
            return self.lower(items[0])
        return tree.Collection(node.start_byte, node.end_byte, "tuple", [*map(self.lower, items)])

    def opaque(self, node: Syntax) -> Node:
        inside = [*map(self.lower, parts(node))]
        return tree.Opaque(node.start_byte, node.end_byte, node.type, inside)

    def inner(self, node: Syntax) -> Node:
        inside = parts(node)
        return self.lower(inside[0]) if len(inside) == 1 else self.opaque(node)

    def keyword_value(self, node: Syntax) -> Node:
        return tree.Const(node.start_byte, node.end_byte, _KEYWORD_VALUES[node.type])

    def number(self, node: Syntax) -> Node:
        text = self.text(node)
        try:
            if text[-1:] in "jJ":
                value: object = complex(text)
            else:
                value = int(text, 0) if node.type == "integer" else float(text)
        except ValueError:  # Python 2's forms, or more digits than `int` accepts.
            return self.opaque(node)
        return tree.Const(node.start_byte, node.end_byte, value)

    def _identifier(self, node: Syntax) -> Node:
        start, end = node.start_byte, node.end_byte
        return tree.Name(start, end, self.source[start:end].decode(errors="replace"))

    def _attribute(self, node: Syntax) -> Node:
        name = self.text(node.child_by_field_name("attribute"))
        return tree.Attribute(node.start_byte, node.end_byte, self.field(node, "object"), name)

    def _subscript(self, node: Syntax) -> Node:
        index = self.one_or_tuple(node, node.children_by_field_name("subscript"))
        return tree.Subscript(node.start_byte, node.end_byte, self.field(node, "value"), index)

    def _generic_type(self, node: Syntax) -> Node:
        name, *_, arguments = parts(node)
        index = self.one_or_tuple(arguments, parts(arguments))
        return tree.Subscript(node.start_byte, node.end_byte, self.lower(name), index)

    def _union_type(self, node: Syntax) -> Node:
        members = [*map(self.lower, parts(node))]
        return tree.Binary(node.start_byte, node.end_byte, members, ["|"] * (len(members) - 1))

    def _slice(self, node: Syntax) -> Node:
        bounds: list[Node | None] = [None, None, None]
        position = 0
        for child in node.children:
            if child.type == ":":
                position = min(position + 1, 2)
            elif child.type not in _IGNORED:
                bounds[position] = self.lower(child)
        return tree.Slice(node.start_byte, node.end_byte, *bounds)

    def _call(self, node: Syntax) -> Node:
        func = self.field(node, "function")
        args, keywords = self.arguments(node.child_by_field_name("arguments"))
        return tree.Call(node.start_byte, node.end_byte, func, args, keywords)

    def arguments(self, node: Syntax | None) -> tuple[list[Node], list[tree.Keyword]]:
        args: list[Node] = []
        keywords: list[tree.Keyword] = []
        if node is None:
            return args, keywords
        for child in node.named_children if node.type == "argument_list" else [node]:
            kind = child.type
            if kind == "keyword_argument":
                name, value = self.text(child.child(0)), self.field(child, "value")
                keywords.append(tree.Keyword(child.start_byte, child.end_byte, name, value))
            elif kind == "dictionary_splat":
                value = self.inner(child)
                keywords.append(tree.Keyword(child.start_byte, child.end_byte, None, value))
            elif kind not in _IGNORED:
                args.append(self.lower(child))
        return args, keywords

    def _string(self, node: Syntax) -> Node:
        return self.joined(node, self.string_pieces(node))

    def _concatenated_string(self, node: Syntax) -> Node:
        strings = (part for part in node.named_children if part.type == "string")
        return self.joined(node, [piece for part in strings for piece in self.string_pieces(part)])

    def string_pieces(self, node: Syntax) -> list[Node]:
        opening, *inside = node.named_children
        prefix = self.text(opening).lower()
        pieces: list[Node] = []
        for child in inside:
            if child.type == "interpolation":
                pieces.append(self.field(child, "expression"))
            elif child.type == "string_content":
                value = self.string_value(self.text(child), prefix)
                pieces.append(tree.Const(child.start_byte, child.end_byte, value))
        return pieces or [tree.Const(node.start_byte, node.end_byte, b"" if "b" in prefix else "")]

    @staticmethod
    def string_value(text: str, prefix: str) -> str | bytes:
        if "f" in prefix or "t" in prefix:
            text = text.replace("{{", "{").replace("}}", "}")
        if "\\" in text and "r" not in prefix:
            text = (_ESCAPE if "b" in prefix else _TEXT_ESCAPE).sub(_unescape, text)
        return text.encode("latin-1", "replace") if "b" in prefix else text

    @staticmethod
    def joined(node: Syntax, pieces: list[Node]) -> Node:
        values = [piece.value for piece in pieces if type(piece) is tree.Const]
        if len(values) == len(pieces) and {*map(type, values)} in ({str}, {bytes}):
            return tree.Const(node.start_byte, node.end_byte, values[0][:0].join(values))
        return tree.Template(node.start_byte, node.end_byte, pieces)

    def chain(self, node: Syntax, same_operator: bool) -> tuple[list[Node], list[str]]:
        """Flatten a left-leaning run of operators, which generated code makes very long."""
        operands: list[Node] = []
        ops: list[str] = []
        kind = node.type
        while node.type == kind and (left := node.child_by_field_name("left")):
            op = self.text(node.child_by_field_name("operator"))
            if same_operator and ops and op != ops[0]:
                break
            operands.append(self.field(node, "right"))
            ops.append(op)
            node = left
        operands.append(self.lower(node) if ops else self.opaque(node))
        return operands[::-1], ops[::-1]

    def _binary_operator(self, node: Syntax) -> Node:
        return tree.Binary(node.start_byte, node.end_byte, *self.chain(node, same_operator=False))

    def _boolean_operator(self, node: Syntax) -> Node:
        operands, ops = self.chain(node, same_operator=True)
        return tree.Logical(node.start_byte, node.end_byte, "".join(ops[:1]), operands)

    def _comparison_operator(self, node: Syntax) -> Node:
        ops = [op.type for op in node.children_by_field_name("operators")]
        operands = parts(node)
        if len(operands) != len(ops) + 1:
            return self.opaque(node)
        return tree.Compare(node.start_byte, node.end_byte, [*map(self.lower, operands)], ops)

    def _not_operator(self, node: Syntax) -> Node:
        return tree.Unary(node.start_byte, node.end_byte, "not", self.field(node, "argument"))

    def _unary_operator(self, node: Syntax) -> Node:
        op = self.text(node.child_by_field_name("operator"))
        return tree.Unary(node.start_byte, node.end_byte, op, self.field(node, "argument"))

    def unpacking(self, node: Syntax) -> Node:
        return tree.Unary(node.start_byte, node.end_byte, "*", self.inner(node))

    def _yield(self, node: Syntax) -> Node:
        start, end = node.start_byte, node.end_byte
        value = self.inner(node) if parts(node) else tree.Const(start, end, None)
        return tree.Unary(start, end, "yield", value)

    def _await(self, node: Syntax) -> Node:
        value = self.inner(node)
        if type(value) is tree.Call:
            value.awaited = True
        return value

    def _conditional_expression(self, node: Syntax) -> Node:
        inside = parts(node)
        if len(inside) != 3:
            return self.opaque(node)
        then, test, otherwise = map(self.lower, inside)
        return tree.Conditional(node.start_byte, node.end_byte, test, then, otherwise)

    def collection(self, node: Syntax) -> Node:
        items = [*map(self.lower, parts(node))]
        return tree.Collection(node.start_byte, node.end_byte, _COLLECTIONS[node.type], items)

    def _dictionary(self, node: Syntax) -> Node:
        return tree.Dictionary(node.start_byte, node.end_byte, [*map(self._pair, parts(node))])

    def _pair(self, node: Syntax) -> tree.Entry:
        value = self.optional(node, "value") or self.inner(node)
        return tree.Entry(node.start_byte, node.end_byte, self.optional(node, "key"), value)

    def comprehension(self, node: Syntax) -> Node:
        clauses: list[tree.Clause] = []
        for child in node.named_children:
            if child.type == "for_in_clause":
                target, iterable = self.field(child, "left"), self.field(child, "right")
                clauses.append(tree.Clause(child.start_byte, child.end_byte, target, iterable, []))
            elif child.type == "if_clause" and clauses:
                clauses[-1].conditions.append(self.inner(child))
        kind, element = _COMPREHENSIONS[node.type], self.field(node, "body")
        return tree.Comprehension(node.start_byte, node.end_byte, kind, clauses, element)

    def assignment(self, node: Syntax) -> Node:
        targets = [self.field(node, "left")]
        right = node.child_by_field_name("right")
        while right is not None and right.type == "assignment":
            targets.append(self.field(right, "left"))
            right = right.child_by_field_name("right")
        value = None if right is None else self.lower(right)
        op = self.text(node.child_by_field_name("operator"))[:-1] or None
        annotation = self.optional(node, "type")
        return tree.Assign(node.start_byte, node.end_byte, targets, value, op, annotation)

    def _named_expression(self, node: Syntax) -> Node:
        target, value = self.field(node, "name"), self.field(node, "value")
        return tree.Assign(node.start_byte, node.end_byte, [target], value)

    def _lambda(self, node: Syntax) -> Node:
        value = self.field(node, "body")
        body: list[Node] = [tree.Return(value.start, value.end, value)]
        return tree.Function(node.start_byte, node.end_byte, "", [], self.parameters(node), body)

    def parameters(self, function: Syntax) -> list[tree.Parameter]:
        listed = function.child_by_field_name("parameters")
        found: list[tree.Parameter] = []
        named_kind = "positional"
        for child in parts(listed) if listed else []:
            head = child if child.type.endswith(("identifier", "pattern")) else child.child(0)
            spelt = self.text(head)
            name = spelt.lstrip("* ")
            stars = "*" * spelt.count("*")
            if name not in ("", "/"):
                kind = stars or named_kind
                default, annotation = self.optional(child, "value"), self.optional(child, "type")
                start, end = child.start_byte, child.end_byte
                found.append(tree.Parameter(start, end, name, kind, default, annotation))
            if stars:
                named_kind = "keyword"
        return found
