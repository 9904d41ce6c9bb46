"""Text as people save it."""

import codecs
import json
import re
from contextlib import suppress
from typing import Any

from codeoptix_core.languages import find_language
from codeoptix_core.model.errors import InputError

# A database can hold neither a NUL nor half of a surrogate pair, which JSON can spell.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_WESTERN = ["cp1252", "latin_1"]
# These spell host names, and take quadratic time over a file.
_SLOW_CODECS = ("idna", "punycode")


def decode(content: bytes) -> str | None:
    """Read UTF-8, UTF-16, UTF-32 or Windows-1252 (and so Latin-1). None if it is none of them."""
    # A free guess can take ASCII for UTF-16 or Shift JIS, which would hide the code.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 0 in content[:2]
    if not is_wide:
        with suppress(UnicodeDecodeError):
            return content.decode()
    from charset_normalizer import from_bytes

    match = from_bytes(
        content.removeprefix(codecs.BOM_UTF8),
        cp_isolation=_WIDE if is_wide else _WESTERN,
        threshold=float("inf"),  # Code looks like noise beside prose.
        preemptive_behaviour=False,
    ).best()
    return None if match is None else str(match)


def _decode_file(content: bytes, path: str) -> str | None:
    """Go by a declared encoding. A file that its language would refuse is read as any other."""
    language = find_language(path, content[:256].decode("latin_1"))
    with suppress(LookupError, ValueError):
        encoding = codecs.lookup((language and language.declared_encoding(content)) or "utf-8").name
        if encoding != "utf-8":
            return None if encoding in _SLOW_CODECS else content.decode(encoding)
    return decode(content)


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def text_of(content: bytes, path: str = "") -> str | None:
    """Give a file's text with LF line ends, or None if it is binary."""
    text = _decode_file(content, path)
    # One stray NUL must not take a file out of review.
    if text is None or text.count("\0") > max(1, len(text) // 1000):
        return None
    return normalise(text)


def is_plain_text(head: bytes) -> bool:
    """Whether a file that is named as a binary one begins as UTF-8 text."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return False
    return 0 not in head and not head.startswith((b"%PDF", b"PK"))


def parse_json(text: str, subject: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        place, cause = f"{line}column {error.colno}", re.sub("( starting)? at$", "", error.msg)
        raise InputError(f"{subject} is not valid JSON at {place}: {cause}.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{subject} is nested too deeply, or holds a huge number.") from None
