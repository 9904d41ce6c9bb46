"""Users' text, written so that a terminal, Markdown or a spreadsheet shows it as it is."""

import html
import re

# Controls, line separators, the marks that reorder text on screen, and halves of characters.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_MARKED_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


def message_parts(message: str) -> list[str]:
    """Split a message at the backticks that mark code in it. Every second part is code."""
    return _MARKED_CODE.split(message)


def message_html(message: str, code_style: str = "") -> str:
    """HTML in which what a message marks as code is code, and all of it is only text."""
    opening = f'<code style="{code_style}">' if code_style else "<code>"
    parts = enumerate(map(html.escape, message_parts(message)))
    return "".join(f"{opening}{part}</code>" if index % 2 else part for index, part in parts)


def printable(text: str) -> str:
    r"""Keep text on one line, and spell out what could drive a terminal, as in `\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def code_span(text: str) -> str:
    """Markdown that shows text as it is. Only a code span also stops links and @mentions."""
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in (text[:1], text[-1:]) else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def spreadsheet_cell(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
