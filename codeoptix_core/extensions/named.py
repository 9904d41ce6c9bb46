"""Finds the calls and imports that a rule names, however the code spells them."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from posixpath import splitext

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import dotted_name, walk
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.symbols import Definition


def matches(name: str, pattern: str) -> bool:
    """`*` is any text, and a leading `*.` is any object or none."""
    return fnmatchcase(f".{name}" if pattern.startswith("*.") else name, pattern)


def submitted_names(module: Module, qualified_name: str) -> list[str]:
    """`run` in app/db.py is `run`, `db.run` and `app.db.run`."""
    path = splitext(module.path)[0].removesuffix("/__init__").removesuffix("/index")
    parts = [*path.split("/"), *qualified_name.split(".")]
    return [".".join(parts[start:]) for start in range(len(parts))]


def calls(program: Program, module: Module, patterns: Sequence[str]) -> Iterator[Node]:
    for node in walk(module.body):
        if isinstance(node, tree.Call):
            names = _spellings(program, module, node.func)
            if any(matches(name, pattern) for name in names for pattern in patterns):
                yield node


def _spellings(program: Program, module: Module, callee: Node) -> list[str]:
    written = dotted_name(callee)
    if written is None:
        if not isinstance(callee, tree.Attribute):
            return []
        made_by = callee.value.func if isinstance(callee.value, tree.Call) else None
        symbol = made_by and program.symbols.resolve(module, made_by)
        return [f"{symbol}().{callee.attr}" if isinstance(symbol, str) else f"?.{callee.attr}"]
    symbol = program.symbols.resolve(module, callee)
    if isinstance(symbol, Definition):
        return [written, *submitted_names(symbol.module, symbol.qualified_name)]
    return [written, symbol] if isinstance(symbol, str) else [written]


def imports(module: Module, patterns: Sequence[str]) -> Iterator[Node]:
    """A package's name covers everything inside it."""
    inside = [f"{pattern}{rest}" for pattern in patterns for rest in ("", "[./]*")]
    for node in module.imports:
        whole = node.module.lstrip("./")
        names = (whole, f"{whole}.{node.name}".lstrip(".")) if node.name else (whole,)
        if any(matches(name, pattern) for name in names for pattern in inside):
            yield node
