"""Ways to complete a fragment of JavaScript."""

import re
from collections.abc import Iterator
from itertools import product

from codeoptix_core.languages.fragments import Balance, Completion

_TOKEN = re.compile(
    rb"""/\*.*?(?:\*/|(?P<cut_comment>\Z))|`(?:[^`\\]|\\.)*(?:`|(?P<cut_template>\\?\Z))"""
    rb"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//[^\n]*|\\.|[][(){}]""",
    re.DOTALL,
)
_STARTS_IN_COMMENT = re.compile(rb"\s*\*")
# Each head, and what must follow it if another head does.
_FUNCTION, _CLASS, _OBJECT = (b"function _(){", b""), (b"class _{", b"_="), (b"_={", b"_:")
_HEADS = {
    b")": [(b"_(", b""), (b"function _(", b"_="), (b"if(", b"")],
    b"]": [(b"_=[", b"")],
    b"}": [_FUNCTION, _OBJECT, _CLASS, (b"switch(_){", b"default:")],
}
_CLAUSE = re.compile(rb"\s*(else|catch|finally|from)\b")
_CLAUSE_HEADS = {b"else": b"if(_){", b"catch": b"try{", b"finally": b"try{", b"from": b"import{"}
_DEEPEST_HEADS = 20


def completions(hunk: bytes) -> Iterator[Completion]:
    yield from _completions(b"/*" if _STARTS_IN_COMMENT.match(hunk) else b"", hunk)
    if b"`" in hunk:
        yield from _completions(b"`", hunk)


def _completions(opening: bytes, hunk: bytes) -> Iterator[Completion]:
    balance, cut = Balance(), b""
    for token in _TOKEN.finditer(opening + hunk):
        balance.add(token)
        cut = {"cut_comment": b"*/", "cut_template": b"`"}.get(token.lastgroup or "", b"")
    choices = [_heads(closer) for closer in reversed(balance.unopened[:_DEEPEST_HEADS])]
    after = cut + balance.closers
    if not re.search(rb"(?m)^\S", hunk):  # It is all indented, so inside something more.
        choices, after = [_HEADS[b"}"], *choices], after + b"}"
    for heads in product(*choices):
        spelt = [text for head in heads for text in head][:-1]
        yield Completion([b"".join(spelt) + opening], after + b";")


def _heads(closer: re.Match[bytes]) -> list[tuple[bytes, bytes]]:
    clause = _CLAUSE.match(closer.string, closer.end()) if closer[0] == b"}" else None
    return [(_CLAUSE_HEADS[clause[1]], b"")] if clause else _HEADS[closer[0]]
