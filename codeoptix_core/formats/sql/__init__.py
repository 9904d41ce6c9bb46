"""Reads SQL into the few statements that decide who may reach which data."""

import re
from collections.abc import Iterator
from functools import lru_cache

from codeoptix_core.formats.sql.splitting import Piece, split
from codeoptix_core.formats.sql.statements import Block, Dynamic, Script, Step

_ABOUT_ACCESS = re.compile(
    r"(?i)\b((create|alter|drop)\s+policy|row\s+level|grant\s|revoke\s|definer|buckets)"
)
_RUNS_TEXT = re.compile(r"(?i)\b(exec|execute(?!\s+(function|procedure))|sp_executesql|prepare)\b")
# These grant nothing in any dialect, so they need no parser.
_ONLY_DATA = re.compile(
    r"(?i)(select|with|insert|replace|update|delete|merge|truncate|copy|values|pragma|use|set|show"
    r"|begin|start|commit|rollback|end|lock|unlock|analyze|vacuum|explain|describe|comment|print"
    r"|(create|drop)\s+(\w+\s+){0,2}(index|database|sequence|extension|trigger(?!.*\bexecute\b)))\b",
    re.S,
)
# Another dialect's tables are not behind PostgreSQL's row-level security, and so hide no policy.
_ONLY_SCHEMA = re.compile(r"(?i)(create|alter|drop|rename)\s+(\w+\s+){0,3}(table|view|schema)\s")
_INSIDE_A_BLOCK = re.compile(
    r"(?i)(?:^|\b(?:begin|then|else|loop)\s+)(create|alter|drop|grant|revoke|insert|update|execute)\b"
)
_CONSTANT_COMMAND = re.compile(r"(?is)execute\s+(?:'((?:[^']|'')*+)'|(\$\w*\$)(.*)\2)\s*")
_UNDO_SECTION = re.compile(r"(?im)^--\s*(migrate:down|\+goose down|\+migrate down)\b")
# The parser recurses in C for each operator, so a longer statement could overflow its stack.
_LONGEST_STATEMENT = 20_000


@lru_cache(maxsize=256)
def read_sql(text: str) -> Script:
    steps: list[Step] = []
    unread = []
    undo = _UNDO_SECTION.search(text)
    for piece in split(text[: undo.start()] if undo else text):
        for found in _read(piece, may_nest=True):
            if isinstance(found, Step):
                steps.append(found)
            else:
                unread.append((found.line, found.end_line))
    return Script(tuple(steps), tuple(unread))


def _read(piece: Piece, may_nest: bool) -> Iterator[Step | Piece]:
    """Give a statement's steps, and the pieces of it that could not be read."""
    matters = _ABOUT_ACCESS.search(piece.code) or _RUNS_TEXT.search(piece.code)
    if _ONLY_DATA.match(piece.code) and not matters:
        return
    from codeoptix_core.formats.sql.parsing import parse  # The parser is slow to import.

    is_short = len(piece.code) - piece.code.count(" ") <= _LONGEST_STATEMENT
    statements = parse(piece.text) if is_short else None
    if statements is None and (matters or not is_short or not _ONLY_SCHEMA.match(piece.code)):
        yield piece
    for statement in statements or ():
        if not isinstance(statement, Block):
            yield Step(statement, piece.line, piece.end_line)
        elif may_nest:
            start = max(piece.text.find(statement.body), 0)
            for inner in split(statement.body, piece.line + piece.text.count("\n", 0, start)):
                yield from _read_in_block(inner)
        else:
            yield piece


def _read_in_block(piece: Piece) -> Iterator[Step | Piece]:
    """A block's conditions nearly always ask whether a thing exists yet, so they are passed by."""
    found = _INSIDE_A_BLOCK.search(piece.code)
    if found is None:
        return
    piece = piece.after(found.start(1))
    if found[1].lower() != "execute":
        yield from _read(piece, may_nest=False)
    elif constant := _CONSTANT_COMMAND.fullmatch(piece.text):
        for inner in split(constant[3] or (constant[1] or "").replace("''", "'"), piece.line):
            yield from _read(inner, may_nest=False)
    elif _ABOUT_ACCESS.search(piece.text):
        if re.search(r"(?i)\b(enable\s+row|drop\s+policy|revoke)\b", piece.text):
            yield Step(Dynamic(), piece.line, piece.end_line)
        yield piece
