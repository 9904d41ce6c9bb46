"""The numbers in a file, each with the names around it that say what it is for."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from codeoptix_core.analysis.constants import UNKNOWN, constant
from codeoptix_core.analysis.names import Definition, Names
from codeoptix_core.behaviors.plan_drift.code.landmarks import Landmarks
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name, walk

_NUMBER_AS_TEXT = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([a-zA-Z]{0,7})(?:(?:/| per )\w+)?")
_SETTING = re.compile(r"""[-\s"']*(?P<name>[\w.-]+)["']? ?[=:] ?["']?(?P<value>\d[\w.]*)["']?,?""")


class Figure(NamedTuple):
    values: tuple[float, ...]  # As written first, then what else it amounts to: `> 4` is `>= 5`.
    unit: str  # From text such as "15m".
    line: int
    label: str  # What it is assigned to, passed as, or compared with.
    function: str

    def __str__(self) -> str:
        return f"{self.values[0]:.12g}{self.unit}"


def figures_in_setting(text: str, line: int) -> Iterator[Figure]:
    """Read a line of configuration, such as `TOKEN_MINUTES=30`."""
    setting = _SETTING.fullmatch(text)
    if setting and (written := _NUMBER_AS_TEXT.fullmatch(setting["value"])):
        yield Figure((float(written[1]),), written[2].lower(), line, setting["name"], "")


def figures_of(module: Module, names: Names, numbers: Landmarks) -> Iterator[Figure]:
    def named_number(node: Node) -> Any:
        symbol = names.resolve(module, node)
        return constant(symbol.node) if isinstance(symbol, Definition) else UNKNOWN

    pending: list[tuple[Node, str, str, bool]] = [(node, "", "", False) for node in module.body]
    while pending:
        node, label, function, is_exclusive = pending.pop()
        value = UNKNOWN
        if isinstance(node, tree.Const | tree.Binary) or (label and last_name(node).isupper()):
            value = constant(node, named_number)
        written = _NUMBER_AS_TEXT.fullmatch(str(value)) if label and value is not UNKNOWN else None
        if written:
            number = float(written[1])
            values = (number, number + 1) if is_exclusive else (number,)
            yield Figure(values, written[2].lower(), module.line(node), label, function)
            continue
        if type(node) is tree.Function:
            function = node.name or function
        label = _label(node, label)
        is_exclusive = type(node) is tree.Compare and node.ops in ([">"], ["<="])
        pending += [(child, label, function, is_exclusive) for child in numbers.toward(node)]


def _label(node: Node, outer: str) -> str:
    match node:
        case tree.Assign(op=None):
            return " ".join(map(_spelling, node.targets))
        case tree.Compare():
            return " ".join(map(_spelling, walk(node.operands)))
        case tree.Parameter():
            return node.name
        case tree.Keyword(name=name) | tree.Entry(key=tree.Const(value=name)):
            return f"{outer} {name}"
        case tree.Call():
            return f"{outer} {last_name(node)}"
        case tree.Function() | tree.Class() | tree.Subscript():
            return ""
    return outer


def _spelling(node: Node) -> str:
    if type(node) is tree.Subscript:
        node = node.index
    return node.value if type(node) is tree.Const and type(node.value) is str else last_name(node)
