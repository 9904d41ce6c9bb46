"""What lowering takes in every language: parsing, and finding the handler for each node."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import tree_sitter

from codeoptix_core.languages.tree import Import, Node, Opaque

Syntax = tree_sitter.Node
ExpressionHandlers = Mapping[str, Callable[["Lowering", Syntax], Node]]
StatementHandlers = Mapping[str, Callable[["Lowering", Syntax], list[Node]]]


@dataclass(frozen=True, slots=True)
class Handlers:
    """How a language lowers each type of node. Any other type becomes an `Opaque`."""

    expressions: ExpressionHandlers
    statements: StatementHandlers


class Lowering:
    """One file on its way to the shared tree."""

    def __init__(self, source: bytes, handlers: Handlers) -> None:
        self.source = source
        self.imports: list[Import] = []
        self._expressions = handlers.expressions
        self._statements = handlers.statements

    def text(self, node: Syntax | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def expression(self, node: Syntax) -> Node:
        return self._expressions.get(node.type, _opaque)(self, node)

    def expressions(self, parent: Syntax | None) -> list[Node]:
        return [self.expression(child) for child in parts(parent)]

    def field(self, parent: Syntax, name: str) -> Node:
        """Lower a part that the grammar requires, but that broken syntax may lack."""
        node = parent.child_by_field_name(name)
        if node is None:
            return missing(parent)
        return self._expressions.get(node.type, _opaque)(self, node)

    def optional(self, parent: Syntax, name: str) -> Node | None:
        node = parent.child_by_field_name(name)
        return None if node is None else self.expression(node)

    def inner(self, parent: Syntax) -> Node:
        """Lower the first part of a node that only wraps it."""
        inside = parts(parent)
        return self.expression(inside[0]) if inside else missing(parent)

    def statement(self, node: Syntax | None) -> list[Node]:
        if node is None:
            return []
        handler = self._statements.get(node.type)
        return handler(self, node) if handler else [self.expression(node)]

    def block(self, parent: Syntax | None) -> list[Node]:
        body: list[Node] = []
        for child in parts(parent):
            body += self.statement(child)
        return body

    def add_import(self, node: Syntax, module: str, name: str | None, alias: str) -> Import:
        self.imports.append(Import(node.start_byte, node.end_byte, module, name, alias))
        return self.imports[-1]


def parts(parent: Syntax | None) -> list[Syntax]:
    """Return the named children, less comments and the like, which may stand anywhere."""
    if parent is None:
        return []
    return [child for child in parent.named_children if not child.is_extra or child.is_error]


def missing(parent: Syntax) -> Node:
    return Opaque(parent.end_byte, parent.end_byte, "missing", [])


def _opaque(lowering: Lowering, node: Syntax) -> Node:
    return Opaque(node.start_byte, node.end_byte, node.type, lowering.block(node))


def find_comments(root: Syntax, source: bytes, opener: re.Pattern[bytes]) -> Iterator[Node]:
    """Ask the tree about each place that looks like a comment, which is cheaper than a walk."""
    offset = 0
    while match := opener.search(source, offset):
        node = root.descendant_for_byte_range(*match.span())
        offset = match.end()
        if node is not None and node.type == "comment":
            yield Node(node.start_byte, node.end_byte)
            offset = node.end_byte


def first_error_line(root: Syntax) -> int | None:
    if not root.has_error:
        return None
    node = root
    while not node.is_error and (broken := [child for child in node.children if child.has_error]):
        node = broken[0]
    return node.start_point.row + 1
