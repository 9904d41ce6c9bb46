"""Python, lowered to the shared tree."""

import tree_sitter_python

from codeoptix_core.languages.lowering import Grammar
from codeoptix_core.languages.python import (
    definitions,
    expressions,
    literals,
    patterns,
    recovery,
    statements,
)
from codeoptix_core.languages.tree import Module

_GRAMMAR = Grammar(
    tree_sitter_python.language(),
    expressions={
        **literals.EXPRESSIONS,
        **expressions.EXPRESSIONS,
        **definitions.EXPRESSIONS,
        **statements.EXPRESSIONS,
        **patterns.EXPRESSIONS,
    },
    statements=statements.STATEMENTS,
    comment_opener=b"#",
    completer=recovery.completions,
    long_text=recovery.LONG_TEXT,
    respellings=recovery.respellings,
)


def lower_python(path: str, text: str, is_fragment: bool = False) -> Module:
    return _GRAMMAR.lower(path, "python", text, is_fragment)
