"""Cuts a script into statements, so that one which cannot be parsed costs only itself.

PostgreSQL's own scanner gives up on a whole file at another dialect's quotes or at rows of data.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|^[ \t]*(?:\\|\#(?![>-]))[^\n]*)
      | (?P<nested>/\*)
      | (?P<text>(?<!\w)E'(?:[^'\\]|\\.|'')*+'|'[^']*+'
          |(?<![\w$])(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?:(?P=tag)|\Z))
      | "[^"]*+" | `[^`\n]*+`
      | (?P<end>(?<=from\ stdin);\n.*?(?:^\\\.$|\Z)|;|^[ \t]*GO[ \t]*$|\Z)""",
    re.I | re.M | re.S | re.X,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_NOT_A_LINE_END = re.compile(r"[^\n]")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str  # With its comments blanked.
    code: str  # The same, with the insides of its strings blanked too.
    line: int

    @property
    def end_line(self) -> int:
        return self.line + self.text.count("\n")

    def after(self, offset: int) -> "Piece":
        line = self.line + self.text.count("\n", 0, offset)
        return Piece(self.text[offset:], self.code[offset:], line)


def split(script: str, line: int = 1) -> Iterator[Piece]:
    text: list[str] = []
    code: list[str] = []
    done = 0
    while token := _TOKEN.search(script, done):
        before = script[done : token.start()]
        done = _comment_end(script, token.start()) if token["nested"] else token.end()
        spelt = script[token.start() : done]
        if token["end"] is None:
            if token["comment"] or token["nested"]:
                spelt = _NOT_A_LINE_END.sub(" ", spelt)
            text += before, spelt
            code += before, "'".ljust(len(spelt)) if token["text"] else spelt
            continue
        whole = "".join([*text, before])
        if kept := whole.rstrip():
            piece = Piece(kept, "".join([*code, before])[: len(kept)], line)
            yield piece.after(len(kept) - len(kept.lstrip()))
        if not spelt:
            return
        line += whole.count("\n") + spelt.count("\n")
        text, code = [], []


def without_comments(body: str) -> str:
    return ";\n".join(piece.text for piece in split(body))


def _comment_end(script: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(script, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return len(script)
