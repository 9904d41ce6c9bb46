"""Text that is built from pieces: what is known of it, and which pieces can still do harm."""

import re
from collections.abc import Iterable, Mapping, Sequence
from string import Formatter

from codeoptix_core.analysis.constants import UNKNOWN
from codeoptix_core.analysis.taint import containers
from codeoptix_core.analysis.taint.taints import Origin, Taints, cleaned_for, union
from codeoptix_core.analysis.taint.values import CLEAN, HOLE, Value, taints_of

_MAX_TEXT = 1500
# After the host, or after the start of a local path, a piece cannot choose where a URL leads.
_PLACE_IS_FIXED = re.compile(r"(?:[\w+]+://|(?![\w+]+:))[^/?#]+[/?#]|/[^/\\\0]|[?#]")
_PLACE_KINDS = frozenset({"ssrf", "redirect"})
_BEFORE_TABLE_NAME = re.compile(r"""\b(from|into|update|join|table|exists)\s+["`\[]?$""", re.I)
_PERCENT_FIELD = re.compile(r"%(?:\(([^)]*)\))?[-#0 +]*[\d*]*(?:\.[\d*]+)?([a-zA-Z%])")
_FIELD_PART = re.compile(r"[^.\[\]]+")
_SQL_STATEMENT = re.compile(
    r"(?:^|;)[\s(\0]*(?:select\b.{1,900}?\bfrom\s+[\w\0\"`\[(.\]]+\s*(?:$|[;,)\0]|\(?select\b"
    r"|(?:\w+\s+){0,2}(?:where|join|order|group|limit|union|left|inner|as)\b|\w{1,3}\b\s*(?:$|,))"
    r"|(?:insert|replace)\s+(?:\w+\s+){0,2}into\s+\S+\s*(?:\(|values|set|select|\0)"
    r"|update\s+\S+\s+set\s|delete\s+from\s+\S+\s*(?:$|;|where\b|\0)"
    r"|(?:create|drop|alter|truncate)\s+(?:table|database|index|view|schema)\s|with\s+\w+\s+as\s*\()",
    re.I | re.S,
)
_SQL_WORDS = re.compile(
    r"\b(select|insert|update|delete|where|values|order by|limit|like|pragma|call|exec|grant|drop"
    r"|create|alter|from|set)\b|=\s*['\"]?\0",
    re.I,
)
_HTML_TAG = re.compile(r"</[a-zA-Z]\w*>|<(br|img|input|a|div|p|h\d|li|span|script|td)[ />]")


def is_sql_statement(value: Value) -> bool:
    return _SQL_STATEMENT.search(value.spelling) is not None


def has_sql_words(value: Value) -> bool:
    return _SQL_WORDS.search(value.spelling) is not None


def is_html(value: Value) -> bool:
    return _HTML_TAG.search(value.spelling) is not None


def concatenate(pieces: Iterable[Value]) -> Value:
    text, is_constant = "", True
    taints: Taints = ()
    for piece in pieces:
        if piece.taints or piece.items:
            taints = union(taints, _placed(piece.all_taints(), text))
        if type(piece.const) in (str, int):
            text += str(piece.const)
        else:
            text += piece.text or HOLE
            is_constant = False
        if len(text) > _MAX_TEXT:
            text, is_constant = text[: _MAX_TEXT // 2] + text[-_MAX_TEXT // 2 :], False
    return Value(taints, const=text) if is_constant else Value(taints, text=text)


def _placed(taints: Taints, before: str) -> Taints:
    if not before:
        return taints
    if _PLACE_IS_FIXED.match(before):
        taints = cleaned_for(taints, _PLACE_KINDS)
    # A table's name cannot be bound, and one that is neither input nor a parameter is a setting.
    if _BEFORE_TABLE_NAME.search(before[-12:]):
        taints = tuple(taint for taint in taints if taint.origin is not Origin.UNKNOWN)
    return taints


def percent_format(template: Value, arguments: Value) -> Value:
    if not template.spelling:
        return concatenate([template, arguments])
    in_order = containers.positions(arguments)
    pieces, done, used = [Value(template.taints, const="")], 0, 0
    for field in _PERCENT_FIELD.finditer(template.spelling):
        pieces.append(_literal(template, done, field.start()))
        done = field.end()
        if field[2] == "%":
            pieces.append(Value(const="%"))
            continue
        if field[1] is not None:
            value = containers.held(arguments, field[1]) or Value(arguments.taints)
        else:
            value = arguments if in_order is None else (in_order[used : used + 1] or [CLEAN])[0]
        used += 1
        pieces.append(value if field[2] in "sra" else CLEAN)  # The others accept only numbers.
    return concatenate([*pieces, _literal(template, done, None)])


def _literal(template: Value, start: int, end: int | None) -> Value:
    text = template.spelling[start:end]
    return Value(const=text) if template.const is not UNKNOWN or not text else Value(text=text)


def brace_format(template: Value, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    everything = Value(taints_of([*args, *keywords.values()]))
    try:
        fields = list(Formatter().parse(template.spelling))
    except ValueError:
        fields = []
    if not fields:
        return concatenate([template, everything])
    named: dict[str, Value] = {str(position): arg for position, arg in enumerate(args)}
    named |= keywords
    pieces, used = [Value(template.taints, const="")], 0
    for literal, field, spec, _ in fields:
        pieces.append(Value(text=literal) if HOLE in literal else Value(const=literal))
        if field is None:
            continue
        if not field or field[0] in ".[":
            field, used = f"{used}{field}", used + 1
        first, *keys = _FIELD_PART.findall(field) or [""]
        value = named.get(first, everything)
        for key in keys:
            value = containers.held(value, key) or Value(value.all_taints())
        pieces.append(CLEAN if spec and spec[-1] in "dfxeg" else value)
    return concatenate(pieces)


def joined(separator: Value, sequence: Value) -> Value:
    items = containers.positions(sequence)
    if items is None:
        known = [item for key, item in (sequence.items or {}).items() if type(key) is int]
        return concatenate([*_between(separator, known), separator, _any_element(sequence)])
    return concatenate(_between(separator, items))


def command_line(command: Value) -> str:
    """Spell a command that is given as one text or as a list of words."""
    return (joined(Value(const=" "), command) if command.shape else command).spelling


def _any_element(sequence: Value) -> Value:
    return containers.keys(sequence) if sequence.shape == "dict" else containers.contents(sequence)


def _between(separator: Value, items: Sequence[Value]) -> list[Value]:
    return [piece for item in items for piece in (separator, item)][1:]
