"""Text as people save it."""

import json
import re
from typing import Any

import ftfy

from codeoptix_core.model.errors import InputError

# A database can hold neither a NUL nor half of a surrogate pair, which JSON can spell.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def decode(content: bytes) -> str:
    """Read UTF-8, UTF-16 with its byte-order mark, or Windows-1252 (and so Latin-1)."""
    return ftfy.guess_bytes(content)[0]


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def text_of(content: bytes) -> str | None:
    """Give a file's text with LF line ends, or None if it is binary."""
    try:
        text = decode(content)
    except UnicodeDecodeError:
        return None
    # One stray NUL must not take a file out of review.
    return None if text.count("\0") > max(1, len(text) // 1000) else normalise(text)


def parse_json(text: str, subject: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        place, cause = f"{line}column {error.colno}", re.sub("( starting)? at$", "", error.msg)
        raise InputError(f"{subject} is not valid JSON at {place}: {cause}.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{subject} is nested too deeply, or holds a huge number.") from None
