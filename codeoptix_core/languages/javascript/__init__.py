"""JavaScript, JSX, TypeScript and TSX, lowered to the shared tree."""

import re
from functools import cache
from posixpath import splitext

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Parser

from codeoptix_core.languages.javascript import definitions, expressions, modules, statements
from codeoptix_core.languages.lowering import Handlers, Lowering, find_comments, first_error_line
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.errors import Unanalysable
from codeoptix_core.model.source import language_of

_HANDLERS = Handlers(
    expressions={**expressions.EXPRESSIONS, **definitions.EXPRESSIONS},
    statements={**statements.STATEMENTS, **definitions.STATEMENTS, **modules.STATEMENTS},
)
_COMMENT_OPENER = re.compile(rb"/[/*]")


def lower_javascript(path: str, text: str) -> Module:
    language = language_of(path) or "javascript"
    source = text.encode(errors="replace")
    root = Parser(_grammar(language, splitext(path)[1].lower())).parse(source).root_node
    lowering = Lowering(source, _HANDLERS)
    try:
        body = lowering.block(root)
    except RecursionError:
        raise Unanalysable("its code is nested too deeply to analyse") from None
    comments = list(find_comments(root, source, _COMMENT_OPENER))
    return Module(path, language, source, body, lowering.imports, comments, first_error_line(root))


@cache
def _grammar(language: str, suffix: str) -> Language:
    if language != "typescript":
        return Language(tree_sitter_javascript.language())
    # `<T>x` is a cast in one dialect and an element in the other.
    if suffix == ".tsx":
        return Language(tree_sitter_typescript.language_tsx())
    return Language(tree_sitter_typescript.language_typescript())
