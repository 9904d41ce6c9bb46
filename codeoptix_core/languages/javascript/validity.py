"""Syntax errors that are certain."""

import re

from codeoptix_core.languages.javascript.grammar import LONG_TEXT
from codeoptix_core.languages.tree import Module

_TEMPLATE_TAG = re.compile(rb"<%|\{%|\{\{[#/]")


def syntax_error_line(module: Module) -> int | None:
    """The grammar rejects some valid code, but no new syntax leaves a bracket unpaired."""
    source = module.source
    if not re.search(r"\.[cm]?[jt]sx?$", module.path) or _TEMPLATE_TAG.search(source):
        return None
    if source.lstrip().startswith(b"```"):
        return module.error_line
    # Strings and patterns cannot be told from code for sure, so count with them and without.
    code = LONG_TEXT.sub(b"", source)
    has_elements = b"</" in source or b"/>" in source  # Their text may hold a lone `)`.
    for opener, closer in (b"{}",) if has_elements else (b"{}", b"()", b"[]"):
        excess = code.count(opener) - code.count(closer)
        if excess and excess == source.count(opener) - source.count(closer):
            return module.error_line
    return None
