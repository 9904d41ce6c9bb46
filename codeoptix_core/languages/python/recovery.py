"""Python that the grammar cannot read as it stands: valid code that it lacks, and fragments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from codeoptix_core.languages.fragments import Balance, Completion

LONG_TEXT = re.compile(
    rb"""(?P<opener>"{3}|'{3})(?:(?:[^\\]|\\.)*?(?P=opener)|(?P<cut>.*))"""
    rb"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|#[^\n]*""",
    re.DOTALL,
)
_TOKEN = re.compile(
    rb"""(?P<quotes>"{3}|'{3})(?:[^\\]|\\.)*?(?:(?P=quotes)|(?P<cut>\\?\Z))"""
    rb"""|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|#[^\n]*|\\\n|[][(){}]"""
    rb"|^(?P<indent>[ \t]*)(?=(?P<word>@|\w+|[^\s#]))",
    re.MULTILINE | re.DOTALL,
)
_TYPE_PARAMETERS = re.compile(
    rb"^([ \t]*(?:async def|def|class|type) +\w+) *\[[^\]=]{0,1000}=.{0,1000}?\](?= *[(:=])",
    re.MULTILINE | re.DOTALL,
)
_UNKNOWN_MARKS = (
    re.compile(rb"(?<=:)=(?=[<>^])"),  # A format's fill, which is taken for `:=`.
    re.compile(rb"\blazy +(?=import +\w|from +[\w.]+ +import\b)"),
    re.compile(rb"(?<=[\[({])\*{1,2}(?=[\w.]+(?:\([^()]*\))?\s+(?:async )?for\b)"),
)
_STARTS_IN_STRING = re.compile(rb"""(?s)(?:(?!"{3}).)*[^\s:=(,rf"]\s*"{3}[),]*\n""")
_BRACKET_HEADS = {b")": b"_(", b"]": b"[", b"}": b"{"}
_CLAUSE_HEADS = {
    b"elif": b"if _:",
    b"else": b"if _:",
    b"except": b"try:",
    b"finally": b"try:",
    b"case": b"case _:",
}
_DEFINITIONS = {b"def", b"async", b"class", b"@"}


def respellings(source: bytes, _: object) -> Iterator[bytes]:
    yield _respelt(source)
    yield from (mark.sub(b"", source) for mark in _UNKNOWN_MARKS)


def _respelt(source: bytes) -> bytes:
    """Drop type parameters that have defaults, and indent the lines inside brackets."""
    source = _TYPE_PARAMETERS.sub(_without_type_parameters, source)
    balance, statement_indent = Balance(), b""

    def indented(token: re.Match[bytes]) -> bytes:
        nonlocal statement_indent
        balance.add(token)
        if token["indent"] is not None and not balance.unclosed:
            statement_indent = token["indent"]
        return token[0] if token["indent"] is None else max(token[0], statement_indent, key=len)

    return _TOKEN.sub(indented, source)


def _without_type_parameters(definition: re.Match[bytes]) -> bytes:
    return definition[1] + b" \\\n" * definition[0].count(b"\n")


@dataclass(slots=True)
class _Level:
    """The statements of a hunk that stand at an indentation less than any before them."""

    indent: bytes
    words: list[bytes] = field(default_factory=list)  # The first word of each.


def completions(hunk: bytes) -> Iterator[Completion]:
    quotes = [b"", *(quote for quote in (b'"""', b"'''") if quote in hunk)]
    # Reading a docstring's end as its start may parse too, but turns the code into text.
    if _STARTS_IN_STRING.match(hunk):
        quotes.reverse()
    for quote in quotes:
        yield from _completions(quote, quote + hunk)


def _completions(quote: bytes, text: bytes) -> Iterator[Completion]:
    balance, cut = Balance(), b""
    starts: list[re.Match[bytes]] = []
    for token in _TOKEN.finditer(text):
        unopened = len(balance.unopened)
        balance.add(token)
        if len(balance.unopened) > unopened:  # All the lines so far were one statement.
            del starts[:-1]
        if token["indent"] is not None and not balance.unclosed:
            starts.append(token)
        if token["cut"] is not None:
            cut = token["quotes"]
    levels = _levels(starts)
    heads = _block_heads(levels)
    indent = levels[0].indent if levels else b""
    opening = b"".join(_BRACKET_HEADS[each[0]] for each in reversed(balance.unopened)) + quote
    for keyword in (b"", b"def ", b"if ") if balance.unopened else (b"",):
        before = [*heads, indent + keyword + opening] if opening else heads
        for colon in (b"", b":") if balance.unclosed else (b"",):
            yield Completion(before, cut + balance.closers + colon)


def _levels(starts: list[re.Match[bytes]]) -> list[_Level]:
    levels: list[_Level] = []
    for start in starts:
        if not levels or len(start["indent"]) < len(levels[-1].indent):
            levels.append(_Level(start["indent"]))
        if start["indent"] == levels[-1].indent:
            levels[-1].words.append(start["word"])
    return levels


def _block_heads(levels: list[_Level]) -> list[bytes]:
    """Return the heads of the blocks that the hunk starts inside, outermost first."""
    if levels and levels[-1].indent:
        levels = [*levels, _Level(b"", [b"def"])]
    heads = []
    for inner, outer in zip([None, *levels], levels, strict=False):
        if head := _head(inner.words if inner else [], outer.words[0]):
            heads.append(outer.indent + head)
    return heads[::-1]


def _head(inside: list[bytes], following: bytes) -> bytes | None:
    """Guess a block's head from the first words of its statements, and of the one after it."""
    if following in _CLAUSE_HEADS:
        return _CLAUSE_HEADS[following] + (b"" if inside else b" pass")
    if not inside:
        return None
    if b"case" in inside:
        return b"match _:"
    if following not in _DEFINITIONS:
        return b"if _:"
    return b"def _(self):" if _DEFINITIONS.isdisjoint(inside) else b"class _:"
