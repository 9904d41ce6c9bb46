"""Users' text, written so that a terminal, Markdown or a spreadsheet shows it as it is."""

import re

# Controls, line separators, the marks that reorder text on screen, and halves of characters.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Keep text on one line, and spell out what could drive a terminal, as in `\x1b`."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
