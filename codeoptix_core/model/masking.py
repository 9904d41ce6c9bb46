"""Secrets, and how their values are kept out of everything that is shown, stored or sent."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote, quote_plus, unquote

import re2

from codeoptix_core.model.severity import Confidence, Severity

HIDDEN = "••••••••"

# Passwords that are also the everyday words of a program. Hiding them wherever they stand would
# make the code unreadable, and would give the password away by the gaps.
_EVERYDAY_WORD = re.compile(
    r"[a-z]{1,5}|\d{1,4}|.{1,3}|(admin|api|app|client|db|my|new|old|secret|test|user)?[ _-]?"
    r"(key|pass|passwd|password|secret|token|user)|administrator|default|development|django"
    r"|docker|example|mongodb|postgres|postgresql|private|production|rabbitmq|session|testing",
    re.IGNORECASE,
)
# What precedes a word that is given as a credential, in prose or in code.
_CREDENTIAL_LEAD = (
    r"(?i:(?:pass|pwd|secret|token|key)\w{0,20}['\"`\]]{0,2}(?:\s?[:=!]{1,3}\s?['\"`]?| ['\"`])"
    r"|://[^\s:/]{0,64}:)"
)
_SHORTEST_PIECE = 8


@dataclass(frozen=True, slots=True)
class Secret:
    path: str
    line: int
    end_line: int
    value: str = field(repr=False)
    kind: str  # What it is, as a message would say it: "password", "GitHub token".
    name: str = ""  # What the code calls it, if anything.
    severity: Severity = Severity.HIGH
    confidence: Confidence = Confidence.HIGH
    # As the file spells it, if that differs: with escapes, or in several pieces.
    written: str = field(default="", repr=False)


class Mask:
    """Hides distinctive values everywhere, and everyday words only where they are credentials."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        distinctive: set[str] = set()
        everyday: set[str] = set()
        self._pieces_by_path: dict[str, list[tuple[range, str]]] = defaultdict(list)
        for secret in secrets:
            pieces = set(_pieces(secret))
            lines = range(secret.line - 1, secret.end_line)
            self._pieces_by_path[secret.path] += [(lines, piece) for piece in _by_length(pieces)]
            if _EVERYDAY_WORD.fullmatch(secret.value):
                everyday.add(secret.value)
            else:
                distinctive.update(_encodings(secret.value))
                distinctive.update(piece for piece in pieces if len(piece) >= _SHORTEST_PIECE)
        self._distinctive = _any_of(distinctive) if distinctive else None
        words = "|".join(map(re.escape, _by_length(everyday)))
        self._everyday = (
            re.compile(rf"({_CREDENTIAL_LEAD})(?:{words})(?![\w.(\[-])") if words else None
        )

    def text(self, text: str) -> str:
        """Mask any text, such as a message, a plan's item or a file from elsewhere."""
        if self._distinctive:
            # Bytes, because a lone surrogate would stop the text from being encoded for re2.
            masked = self._distinctive.sub(HIDDEN.encode(), _encode(text))
            text = masked.decode(errors="surrogatepass")
        return self._everyday.sub(rf"\1{HIDDEN}", text) if self._everyday else text

    def source(self, path: str, text: str) -> str:
        """Mask a whole file. Every line keeps its number."""
        text = self.text(text)
        if path not in self._pieces_by_path:
            return text
        lines = text.split("\n")
        for span, piece in self._pieces_by_path[path]:
            for index in span[: max(0, len(lines) - span.start)]:
                lines[index] = _hide_value(lines[index], piece)
        return "\n".join(lines)


def _pieces(secret: Secret) -> Iterator[str]:
    """Yield what each line of a secret shows, less the quotes and joints around it."""
    for line in f"{secret.value}\n{secret.written}".split("\n"):
        if piece := line.strip(" \t\"'`"):
            yield piece


def _encodings(value: str) -> set[str]:
    """Spell a value as a literal, a JSON string or a URL would. No spelling spans two lines."""
    raw = _encode(value)
    spellings = {value, unquote(value), repr(value)[1:-1], json.dumps(value)[1:-1]}
    spellings |= {quote(raw), quote(raw, safe=""), quote_plus(raw)}
    return {spelling for spelling in spellings if spelling.strip() and "\n" not in spelling}


def _hide_value(line: str, value: str) -> str:
    """Hide `value` where it is a whole literal or, failing that, a whole word."""
    if value not in line:
        return line
    escaped = re.escape(value)
    # In `{"password": "password"}` the first is a key, and stays.
    line, count = re.subn(rf"(?<=['\"`]){escaped}(?=['\"`](?!\s*:\s*['\"`]|\]\s*=))", HIDDEN, line)
    if count or HIDDEN in line:
        return line
    return re.sub(rf"(?<!\w){escaped}(?!\w)", HIDDEN, line)


def _any_of(values: Iterable[str]) -> "re2._Regexp":
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.longest_match = True
    options.max_mem = 1 << 30  # A ceiling, which only tens of thousands of secrets come near.
    return re2.compile(b"|".join(re2.escape(_encode(value)) for value in sorted(values)), options)


def _by_length(values: Iterable[str]) -> list[str]:
    return sorted(values, key=lambda value: (-len(value), value))


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
