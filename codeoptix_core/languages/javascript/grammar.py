"""JavaScript, JSX, TypeScript and TSX, lowered to the shared tree."""

import re
from functools import cache

import tree_sitter_javascript
import tree_sitter_typescript

from codeoptix_core.languages.javascript import (
    completion,
    definitions,
    expressions,
    modules,
    respelling,
    statements,
)
from codeoptix_core.languages.lowering import Grammar
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.components import has_markup, scripts_in
from codeoptix_core.model.programming_languages import COMPONENT_LANGUAGES, language_of

_DIALECTS = {
    "javascript": tree_sitter_javascript.language,
    # `<T>x` is a cast in one of these, and an element in the other.
    "typescript": tree_sitter_typescript.language_typescript,
    "tsx": tree_sitter_typescript.language_tsx,
}
LONG_TEXT = re.compile(
    rb"""(?P<opener>/\*|`)(?:(?<=`)(?:[^`\\]|\\.)*+`|(?<!`).*?\*/|(?P<cut>.*))"""
    rb"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//[^\n]*|\\."""
    rb"|(?<=[(=,])[ ]?/(?![/*])(?:[^/\\\n]|\\.){1,200}+/",
    re.DOTALL,
)


def lower_javascript(path: str, text: str, is_fragment: bool = False) -> Module:
    if has_markup(path, text, is_fragment):
        return lower_scripts(path, text, is_fragment)
    is_typed = language_of(path, text) in ("typescript", *COMPONENT_LANGUAGES)
    language = "typescript" if is_typed else "javascript"
    dialect = "tsx" if path.lower().endswith(".tsx") else language
    module = _grammar(dialect).lower(path, language, text, is_fragment)
    if module.error_line and dialect == "javascript" and not is_fragment:
        # Flow's types, and decorators on parameters, are written as TypeScript's are.
        typed = _grammar("tsx").lower(path, language, text, is_fragment)
        return module if typed.error_line else typed
    return module


def lower_scripts(path: str, text: str, is_fragment: bool = False) -> Module:
    """Lower the scripts of a page or component. Offsets and lines are the whole file's."""
    source = text.encode(errors="replace")
    scripts = scripts_in(path, source)
    grammar = _grammar("tsx" if scripts.has_elements else "typescript")
    module = grammar.lower(path, "typescript", scripts.code.decode(), False)
    if module.error_line and is_fragment:
        lines = (line.rstrip() for line in scripts.code.decode().split("\n"))
        return grammar.lower(path, "typescript", "\n".join(lines), True)
    module.source = source
    return module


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
        completer=completion.completions,
        long_text=LONG_TEXT,
        respellings=respelling.respellings,
        keeps_offsets=True,
    )
