"""JavaScript, JSX, TypeScript and TSX, lowered to the shared tree."""

from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript

from codeoptix_core.languages.javascript import (
    definitions,
    expressions,
    mending,
    modules,
    statements,
)
from codeoptix_core.languages.lowering import Grammar
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.source import language_of

_DIALECTS = {
    "javascript": tree_sitter_javascript.language,
    # `<T>x` is a cast in one of these, and an element in the other.
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
}


def lower_javascript(path: str, text: str, is_fragment: bool = False) -> Module:
    language = "typescript" if language_of(path) == "typescript" else "javascript"
    dialect = "tsx" if path.lower().endswith(".tsx") else language
    return _grammar(dialect).lower(path, language, text, is_fragment)


@cache
def _grammar(dialect: str) -> Grammar:
    return Grammar(
        _DIALECTS[dialect](),
        expressions={
            **expressions.EXPRESSIONS,
            **definitions.EXPRESSIONS,
            **statements.EXPRESSIONS,
        },
        statements={**statements.STATEMENTS, **definitions.STATEMENTS, **modules.STATEMENTS},
        comment_opener=b"/[/*]",
        completer=mending.completions,
    )
