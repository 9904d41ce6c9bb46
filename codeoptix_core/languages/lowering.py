"""What lowering takes in every language: parsing, and finding the handler for each node."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from unicodedata import normalize

import tree_sitter

from codeoptix_core.languages.fragments import Completer, complete
from codeoptix_core.languages.tree import Import, Module, Node, Opaque
from codeoptix_core.model.errors import Unanalysable

Syntax = tree_sitter.Node
ExpressionHandler = Callable[["Lowering", Syntax], Node]
ExpressionHandlers = Mapping[str, ExpressionHandler]
StatementHandlers = Mapping[str, Callable[["Lowering", Syntax], list[Node]]]

TOO_DEEP = "Its code is nested too deeply to analyse."
TOO_TANGLED = "Its code would take too long to parse."
_ERROR_ID = 0xFFFF
_BYTES_PER_READ = 8192
_SPARE_READS = 20_000


class Grammar:
    """A language's parser, and how each type of node is lowered. Any other becomes an `Opaque`.

    `respell` rewrites valid code that the parser rejects, keeping each line in its place.
    """

    def __init__(
        self,
        language: object,
        expressions: ExpressionHandlers,
        statements: StatementHandlers,
        comment_opener: bytes,
        completer: Completer,
        respell: Callable[[bytes], bytes] | None = None,
    ) -> None:
        self._language = tree_sitter.Language(language)
        self._comment_opener = re.compile(comment_opener)
        self._completer = completer
        self._respell = respell
        # A node gives its type several times faster as a number than as a name.
        ids = (*range(self._language.node_kind_count), _ERROR_ID)
        types = {id_: self._language.node_kind_for_id(id_) or "" for id_ in ids}
        self.expressions: dict[int, ExpressionHandler] = defaultdict(lambda: opaque)
        self.expressions.update(
            {id_: expressions[t] for id_, t in types.items() if t in expressions}
        )
        self.statements = {id_: statements[t] for id_, t in types.items() if t in statements}

    def lower(self, path: str, language: str, text: str, is_fragment: bool) -> Module:
        source = text.encode(errors="replace")
        if is_fragment:
            source = complete(source, self._completer, lambda hunk: _damage(self._parse(hunk)))
        root = self._parse(source)
        if root.has_error and self._respell:
            respelt = self._respell(source)
            if respelt != source and _damage(second := self._parse(respelt)) < _damage(root):
                source, root = respelt, second
        lowering = Lowering(source, self)
        try:
            body = lowering.statement(root) if root.is_error else lowering.block(root)
        except RecursionError:
            raise Unanalysable(TOO_DEEP) from None
        comments = [*self._comments(root, source), *lowering.docstrings]
        comments.sort(key=lambda comment: comment.start)
        error_line = next((error.start_point.row + 1 for error in _errors(root)), None)
        return Module(path, language, source, body, lowering.imports, comments, error_line)

    def _parse(self, source: bytes) -> Syntax:
        """No time limit can interrupt the parser, so it is stopped if it rereads too much."""
        reads_left = _SPARE_READS + 10 * len(source) // _BYTES_PER_READ

        def read(offset: int, _: object) -> bytes:
            nonlocal reads_left
            reads_left -= 1
            return source[offset : offset + _BYTES_PER_READ] if reads_left > 0 else b""

        root = tree_sitter.Parser(self._language).parse(read).root_node
        if reads_left <= 0:
            raise Unanalysable(TOO_TANGLED)
        return root

    def _comments(self, root: Syntax, source: bytes) -> Iterator[Node]:
        """Ask the tree about each place that looks like a comment, which is cheaper than a walk."""
        offset = 0
        while match := self._comment_opener.search(source, offset):
            node = root.descendant_for_byte_range(*match.span())
            offset = match.end()
            if node is not None and node.type == "comment":
                yield Node(*node.byte_range)
                offset = node.end_byte


class _Spellings(dict[bytes, str]):
    """Decodes each name once, so that all its uses share one string."""

    def __missing__(self, written: bytes) -> str:
        spelt = written.decode(errors="replace")
        if not spelt.isascii() and spelt.isidentifier():
            spelt = normalize("NFKC", spelt)  # To Python, `ｅｖａｌ` is `eval`.
        self[written] = spelt
        return spelt


class Lowering:
    """One file on its way to the shared tree."""

    __slots__ = ("_statements", "docstrings", "handlers", "imports", "source", "spellings")

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        self.source = source
        self.spellings = _Spellings()
        self.imports: list[Import] = []
        self.docstrings: list[Node] = []
        self.handlers = grammar.expressions
        self._statements = grammar.statements

    def text(self, node: Syntax | None) -> str:
        if node is None:
            return ""
        start, end = node.byte_range
        return self.spellings[self.source[start:end]]

    def expression(self, node: Syntax) -> Node:
        return self.handlers[node.kind_id](self, node)

    def expressions(self, parent: Syntax | None) -> list[Node]:
        return [self.handlers[child.kind_id](self, child) for child in parts(parent)]

    def field(self, parent: Syntax, name: str) -> Node:
        """Lower a part that the grammar requires, but that broken syntax may lack."""
        node = parent.child_by_field_name(name)
        return missing(parent) if node is None else self.handlers[node.kind_id](self, node)

    def optional(self, parent: Syntax, name: str) -> Node | None:
        node = parent.child_by_field_name(name)
        return None if node is None else self.handlers[node.kind_id](self, node)

    def inner(self, parent: Syntax) -> Node:
        """Lower the first part of a node that only wraps it."""
        node = parent.named_child(0) if parent.named_child_count else None
        while node is not None and node.is_extra:
            node = node.next_named_sibling
        return missing(parent) if node is None else self.handlers[node.kind_id](self, node)

    def statement(self, node: Syntax | None) -> list[Node]:
        if node is None:
            return []
        handler = self._statements.get(node.kind_id)
        return handler(self, node) if handler else [self.expression(node)]

    def block(self, parent: Syntax | None) -> list[Node]:
        body: list[Node] = []
        for child in parent.named_children if parent else ():
            kind = child.kind_id
            if handler := self._statements.get(kind):
                body += handler(self, child)
            elif not child.is_extra:
                body.append(self.handlers[kind](self, child))
        return body

    def recovered(self, node: Syntax) -> list[Node]:
        """Keep what was understood of broken syntax, without the scraps between."""
        return [part for part in self.block(node) if type(part) is not Opaque or part.children]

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


def opaque(lowering: Lowering, node: Syntax) -> Node:
    return Opaque(node.start_byte, node.end_byte, node.type, lowering.block(node))


def _errors(root: Syntax) -> Iterator[Syntax]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        broken = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += reversed(broken)
        if not broken:
            yield node


def _damage(root: Syntax) -> int:
    return sum(1 + error.end_byte - error.start_byte for error in _errors(root))
