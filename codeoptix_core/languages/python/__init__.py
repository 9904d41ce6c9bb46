"""Python, lowered from tree-sitter to the shared tree."""

import re

import tree_sitter_python
from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from codeoptix_core.languages.python.statements import Statements
from codeoptix_core.languages.tree import Module, Node

_LANGUAGE = Language(tree_sitter_python.language())
_POSSIBLE_COMMENT = re.compile(rb"#")


def lower_python(path: str, text: str) -> Module:
    source = text.encode(errors="replace")
    root = Parser(_LANGUAGE).parse(source).root_node
    lowering = Statements(source)
    body = lowering.block(root)
    comments = sorted([*_comments(root, source), *lowering.docstrings], key=lambda span: span.start)
    return Module(path, "python", source, body, lowering.imports, comments, _error_line(root))


def _comments(root: Syntax, source: bytes) -> list[Node]:
    spans = []
    for mark in _POSSIBLE_COMMENT.finditer(source):
        found = root.descendant_for_byte_range(*mark.span())
        if found and found.type == "comment" and found.start_byte == mark.start():
            spans.append(Node(found.start_byte, found.end_byte))
    return spans


def _error_line(node: Syntax) -> int | None:
    if not node.has_error:
        return None
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return node.start_point.row + 1
