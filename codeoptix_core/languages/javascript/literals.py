"""The values of JavaScript's string and number literals."""

import re
import sys

_ESCAPE = re.compile(
    r"\\(?:(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,6})\})|([0-7]{1,3})|(.))",
    re.DOTALL,
)
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\n": ""}


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    # Escapes count in UTF-16 units, so two of them may make one character.
    units = _ESCAPE.sub(_character, text).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "replace")


def _character(escape: re.Match[str]) -> str:
    byte, unit, point, octal, letter = escape.groups()
    if letter:
        return _ESCAPED.get(letter, letter)
    code = int(octal, 8) if octal else int(byte or unit or point, 16)
    return chr(min(code, sys.maxunicode))


def number_value(text: str) -> int | float:
    digits = text.replace("_", "").removesuffix("n")
    if re.fullmatch("0[0-7]+", digits):
        return int(digits, 8)
    try:
        return int(digits, 0)
    except ValueError:
        return float(digits)
