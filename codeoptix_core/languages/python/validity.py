"""Syntax errors that are certain."""

import ast
import re
import warnings

from codeoptix_core.languages.tree import Module

# Syntax that may be newer than both the grammar and the running interpreter: type parameters,
# lazy imports, `except` without brackets, nested or template strings, and unpacking in a loop.
_MAY_BE_NEWER = re.compile(
    r"""^\s*(lazy|type|except)\b|\b(def|class) \w+\[|\b(?i:r?[ft]r?)["']|[\[({]\s*\*"""
)


def syntax_error_line(module: Module) -> int | None:
    """The grammar and the interpreter each reject some valid code, so both must agree."""
    if module.error_line is None or not module.path.endswith(".py"):
        return None
    text = module.source.decode(errors="replace")
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        is_agreed = error.lineno == module.error_line
        return error.lineno if is_agreed and not _MAY_BE_NEWER.search(error.text or "") else None
    except (ValueError, RecursionError, MemoryError):
        pass
    return None
