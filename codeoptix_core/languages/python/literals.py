"""Python's strings, numbers and keywords that are values."""

import codecs
import re

from codeoptix_core.languages.lowering import ExpressionHandlers, Lowering, Syntax, opaque
from codeoptix_core.languages.tree import Const, Node, Template

_KEYWORD_VALUES = {"true": True, "false": False, "none": None, "ellipsis": ...}
_PLAIN_STRING = re.compile(rb""""[^"\\]*"|'[^'\\]*'""")
_LABEL = re.compile(rb"[^=]+=\s*(?=[:}]|![rsa])")  # What `{name=}` shows before the value.
_BYTES_ESCAPE = re.compile(r"""\\(?:[\n\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2})""")
_TEXT_ESCAPE = re.compile(
    _BYTES_ESCAPE.pattern + r"|\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|N\{[A-Za-z0-9 -]+\})"
)


def _keyword_value(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    start, end = lowering.offsets[start], lowering.offsets[end]
    return Const(start, end, _KEYWORD_VALUES[node.type])


def _number(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    start, end = lowering.offsets[start], lowering.offsets[end]
    text = lowering.source[start:end].decode()
    try:
        if text.endswith(("j", "J")):
            return Const(start, end, complex(text))
        return Const(start, end, int(text, 0) if node.type == "integer" else float(text))
    except ValueError:  # Python 2's forms, or more digits than `int` accepts.
        return opaque(lowering, node)


def _string(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    start, end = lowering.offsets[start], lowering.offsets[end]
    if _PLAIN_STRING.fullmatch(lowering.source, start, end):  # Most need no look inside.
        return Const(start, end, lowering.source[start + 1 : end - 1].decode())
    return _joined(node, _pieces(lowering, node))


def _concatenated_string(lowering: Lowering, node: Syntax) -> Node:
    strings = (part for part in node.named_children if part.type == "string")
    return _joined(node, [piece for part in strings for piece in _pieces(lowering, part)])


def _pieces(lowering: Lowering, node: Syntax) -> list[Node]:
    opening, *inside = node.named_children
    quoting = lowering.text(opening).lower()
    prefix = quoting.rstrip("\"'`")
    pieces: list[Node] = []
    start = opening.end_byte
    for child in inside:
        if child.type == "interpolation":
            pieces += _text(lowering, start, child.start_byte, prefix)
            if label := _LABEL.match(lowering.source, child.start_byte + 1, child.end_byte):
                pieces += _text(lowering, *label.span(), "r")
            pieces.append(lowering.field(child, "expression"))
            start = child.end_byte
    # The grammar counts a backslash before the closing quotes as one of them.
    pieces += _text(lowering, start, node.end_byte - len(quoting) + len(prefix), prefix)
    return pieces or [Const(*node.byte_range, b"" if "b" in prefix else "")]


def _text(lowering: Lowering, start: int, end: int, prefix: str) -> list[Node]:
    text = lowering.source[start:end].decode(errors="replace")
    if "f" in prefix or "t" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    if "\\" in text and "r" not in prefix:
        text = (_BYTES_ESCAPE if "b" in prefix else _TEXT_ESCAPE).sub(_unescape, text)
    value = text.encode("latin-1", "replace") if "b" in prefix else text
    return [Const(start, end, value)] if value else []


def _unescape(escape: re.Match[str]) -> str:
    return codecs.decode(escape[0].encode(), "unicode_escape", "replace")


def _joined(node: Syntax, pieces: list[Node]) -> Node:
    start, end = node.byte_range
    values = [piece.value for piece in pieces if type(piece) is Const]
    if len(values) == len(pieces) and {*map(type, values)} in ({str}, {bytes}):
        return Const(start, end, values[0][:0].join(values))
    return Template(start, end, pieces)


EXPRESSIONS: ExpressionHandlers = {
    **dict.fromkeys(_KEYWORD_VALUES, _keyword_value),
    "integer": _number,
    "float": _number,
    "string": _string,
    "concatenated_string": _concatenated_string,
}
