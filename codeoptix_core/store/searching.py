"""A search for part of a text, in capitals or not."""

import re
from typing import Any

from sqlalchemy import ColumnElement, or_


def any_contains(words: str, *columns: ColumnElement[Any]) -> ColumnElement[bool]:
    if words.isascii():
        return or_(*(column.icontains(words, autoescape=True) for column in columns))
    # SQLite knows the capitals of ASCII alone, and so does PostgreSQL in some locales.
    pattern = "".join(map(_in_any_case, words))
    return or_(*(column.regexp_match(pattern) for column in columns))


def _in_any_case(letter: str) -> str:
    cases = {letter, letter.lower(), letter.upper(), letter.upper().lower()}
    return f"(?:{'|'.join(map(re.escape, sorted(cases)))})"
