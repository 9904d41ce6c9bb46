"""Syntax errors that are certain."""

import ast
import re
import warnings

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import first_offset

# Syntax that may be newer than both the grammar and the running interpreter: type parameters,
# lazy imports, `except` without brackets, nested or template strings, and unpacking in a loop.
_MAY_BE_NEWER = re.compile(
    r"""^\s*(lazy|type|except)\b|\b(def|class) \w+\[|\b(?i:r?[ft]r?)["']|[\[({]\s*\*"""
)
_UNPAIRED = re.compile(r"never closed|unmatched|does not match opening|unterminated triple")
_NEARBY_LINES = 3
_BLOCKS = {
    **dict.fromkeys((tree.Function, tree.Class, tree.With, tree.Branch, tree.Handler), ("body",)),
    **dict.fromkeys((tree.For, tree.While), ("body", "otherwise")),
    tree.If: ("branches", "otherwise"),
    tree.Try: ("body", "handlers", "otherwise", "final"),
}


def syntax_error_line(module: Module) -> int | None:
    """The grammar and the interpreter each reject some valid code, so both must see a fault."""
    if not module.path.endswith(".py") or not (module.error_line or _looks_misaligned(module)):
        return None
    text = module.source.decode(errors="replace")
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except IndentationError as error:
        return error.lineno
    except SyntaxError as error:
        if module.error_line is None or error.lineno is None:
            return None
        is_near = abs(error.lineno - module.error_line) <= _NEARBY_LINES
        is_agreed = is_near or _UNPAIRED.search(error.msg)
        return error.lineno if is_agreed and not _MAY_BE_NEWER.search(error.text or "") else None
    except (ValueError, RecursionError, MemoryError):
        pass
    return None


def _looks_misaligned(module: Module) -> bool:
    """The grammar takes stray indents and empty blocks. Looking is cheaper than parsing again."""
    source = module.source
    blocks: list[list[Node]] = [module.body]
    for block in blocks:
        column = 1 if block is module.body else 0
        for node in block:
            parts = _BLOCKS.get(type(node), ())
            for part in parts:
                if inner := getattr(node, part):
                    blocks.append(inner)
                elif part == "body" and not source.endswith((b'"', b"'"), 0, node.end):
                    return True
            if type(node) is tree.Branch:
                continue
            start = first_offset(node) if parts else node.start
            line_start = source.rfind(b"\n", 0, start)
            # `@`, `await` and brackets stand before a node's own start.
            if start - line_start != column:
                before = source[line_start + 1 : start]
                own = len(before) - len(before.lstrip()) + 1
                if column and own != column:
                    return True
                column = own
    return False
