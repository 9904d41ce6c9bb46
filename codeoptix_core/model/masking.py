"""Secrets, and how their values are kept out of everything that is shown, stored or sent."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from urllib.parse import quote, quote_plus, unquote

import re2

from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import language_of

HIDDEN = "••••••••"
_HIDDEN_BYTES = HIDDEN.encode()

# Passwords that are also the everyday words of a program. Hiding them wherever they stand would
# make the code unreadable, and would give the password away by the gaps.
_EVERYDAY_WORD = re.compile(
    r"[a-z]{1,5}|\d{1,4}|.{1,3}|(admin|api|app|client|db|my|new|old|secret|test|user)?[ _-]?"
    r"(key|pass|passwd|password|secret|token|user)|administrator|default|development|django"
    r"|docker|example|mongodb|postgres|postgresql|private|production|rabbitmq|session|testing",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[A-Za-z][A-Za-z _-]*")
# What precedes a word that is given as a credential. In code, one with no quotes is a variable.
_NAMED = rb"""(?i:pass|pwd|secret|token|\wkey)\w*["'`\]*]*"""
_IN_CODE = _NAMED + rb"""(?: ?[:=!]+\** ?| )["'`]|://[^\s:/]*:"""
_IN_PROSE = _IN_CODE + b"|" + _NAMED + rb" ?[:=]\** ?"
_AROUND_PIECE = re.compile(r"""^\s*(?:[bBrRuU]{0,2}["'`]+)?|["'`]+[ +,\\]*$""")
_SHORTEST_PIECE = 8  # A shorter part of a secret could be anything, so is hidden only in place.
_LONGEST_LINE = 5000  # On a bundle's one line, a short value is hidden only where it was found.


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
    # As the file spells it: perhaps with quotes and escapes, or in several pieces.
    written: str = field(default="", repr=False)
    offset: int | None = None  # Where `written` starts in the file's text.
    # False for what only may be a secret, or is public by design. It is hidden, and is no finding.
    is_reported: bool = True
    # Fingerprints are taken of masked lines, so only a fixed set of detectors may shape them.
    shapes_fingerprints: bool = True
    text: str | None = field(default=None, repr=False)  # What it was found in, if that is no file.


class Mask:
    """Hides distinctive values everywhere, and everyday words only where they are credentials."""

    def __init__(self, secrets: Iterable[Secret]) -> None:
        distinctive: set[str] = set()
        everyday: set[str] = set()
        self._secrets_by_path: dict[str, list[Secret]] = defaultdict(list)
        self._secrets_by_text: dict[str, list[Secret]] = defaultdict(list)
        self._secrets = tuple(secrets)
        for secret in self._secrets:
            if secret.text is None:
                self._secrets_by_path[secret.path].append(secret)
            else:
                self._secrets_by_text[secret.text].append(secret)
            if _is_everyday(secret):
                everyday.add(secret.value.strip())
            else:
                distinctive.update(_encodings(secret.value))
                distinctive.update(each for each in _pieces(secret) if len(each) >= _SHORTEST_PIECE)
        self._distinctive = _compile(_any_of(distinctive)) if distinctive else None
        self._everyday = {
            lead: _compile(rb"(%b)(?:%b)($|[^\w.(\[-]|\.\B)" % (lead, _any_of(everyday)))
            for lead in (_IN_CODE, _IN_PROSE)
            if everyday
        }

    def including(self, secrets: Iterable[Secret]) -> "Mask":
        """Return a mask that hides these too. It leaves fingerprints as they were."""
        further = [replace(secret, shapes_fingerprints=False) for secret in secrets]
        return Mask((*self._secrets, *further)) if further else self

    @cached_property
    def for_fingerprints(self) -> "Mask":
        """The mask under which a line stays the same from release to release. Never show it."""
        shaping = (secret for secret in self._secrets if secret.shapes_fingerprints)
        return Mask(replace(secret, offset=None) for secret in shaping)

    def text(self, text: str) -> str:
        """Mask any text, such as a message, a plan's item or a file from elsewhere."""
        return self._hide(_hide_in_place(text, self._secrets_by_text.get(text, ())), _IN_PROSE)

    def texts(self, texts: Iterable[str]) -> dict[str, str]:
        """Mask many texts. Those of one line share a search, which costs little more than one."""
        distinct = set(texts)
        lines = [
            text for text in distinct if "\n" not in text and text not in self._secrets_by_text
        ]
        shown = self._hide("\n".join(lines), _IN_PROSE).split("\n")
        masked = dict(zip(lines, shown, strict=True)) if len(shown) == len(lines) else {}
        return masked | {text: self.text(text) for text in distinct - masked.keys()}

    def source(self, path: str, text: str) -> str:
        """Mask a whole file. Every line keeps its number."""
        text = _hide_in_place(text, self._secrets_by_path.get(path, ()))
        text = self._hide(
            text, _IN_PROSE if language_of(path) in (None, "SQL", "Batch") else _IN_CODE
        )
        if path not in self._secrets_by_path:
            return text
        lines = text.split("\n")
        for secret in self._secrets_by_path[path]:
            if not secret.shapes_fingerprints and secret.offset is not None:
                continue  # Its exact place is hidden, and the rest of its line may be a sentence.
            short = [each for each in _pieces(secret) if _is_left_over(each, secret)]
            for index in range(secret.line - 1, min(secret.end_line, len(lines))):
                if len(lines[index]) <= _LONGEST_LINE:
                    lines[index] = reduce(_hide_value, short, lines[index])
        return "\n".join(lines)

    def _hide(self, text: str, lead: bytes) -> str:
        if not (self._distinctive or self._everyday):
            return text
        data = _encode(text)
        if self._distinctive:
            data = self._distinctive.sub(lambda _: _HIDDEN_BYTES, data)
        if self._everyday:
            data = self._everyday[lead].sub(lambda match: match[1] + _HIDDEN_BYTES + match[2], data)
        return data.decode(errors="surrogatepass")


def _is_everyday(secret: Secret) -> bool:
    """The words that a test makes up for a password, such as "invalid", are everyday too."""
    value = secret.value.strip()
    is_made_up = secret.confidence is Confidence.LOW and _WORDS.fullmatch(value)
    return bool(_EVERYDAY_WORD.fullmatch(value) or (is_made_up and len(value) < 16))


def _is_left_over(piece: str, secret: Secret) -> bool:
    return len(piece) < _SHORTEST_PIECE or _is_everyday(secret)


def _pieces(secret: Secret) -> list[str]:
    """Return what each line of a secret shows, less the quotes around it, longest first."""
    lines = f"{secret.value}\n{secret.written}".split("\n")
    pieces = {_AROUND_PIECE.sub("", line) for line in lines} - {""}
    return sorted(pieces, key=lambda piece: (-len(piece), piece))


def _encodings(value: str) -> set[str]:
    """Spell a value as a literal, JSON, a URL or HTML would. No spelling spans two lines."""
    raw = _encode(value)
    spellings = {value, repr(value)[1:-1], json.dumps(value)[1:-1], html.escape(value)}
    spellings |= {unquote(value), quote(raw), quote(raw, safe=""), quote_plus(raw)}
    return {spelling for spelling in spellings if spelling.strip() and "\n" not in spelling}


def _hide_in_place(text: str, secrets: Iterable[Secret]) -> str:
    """Hide each secret where it was found. The text may be another version, which lacks it."""
    spans = []
    for secret in secrets:
        if secret.offset is not None and text.startswith(secret.written, secret.offset):
            start = secret.offset
            for line in secret.written.split("\n"):
                if piece := _AROUND_PIECE.sub("", line):
                    first = start + line.rindex(piece)
                    spans.append((first, first + len(piece)))
                start += len(line) + 1
    shown, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            shown += [text[position:start], HIDDEN]
        position = max(position, end)
    return "".join([*shown, text[position:]])


def _hide_value(line: str, value: str) -> str:
    """Hide `value` where it is a whole literal or, if no literal is hidden, a whole word."""
    escaped = re.escape(value)
    # In `{"password": "password"}` the first is a key, and stays.
    line = re.sub(rf"""(?<=['"`]){escaped}(?=['"`](?!\s*:\s*['"`]|\]\s*=))""", HIDDEN, line)
    if re.search(f"""['"`:]{HIDDEN}['"`@]""", line):
        return line
    return re.sub(rf"(?<![\w<]){escaped}(?!\w|\s*[:=]\s*{HIDDEN})", HIDDEN, line)


def _any_of(values: Iterable[str]) -> bytes:
    """A value that is made of words is not looked for inside longer ones."""
    return b"|".join(
        rb"\b%b\b" % value.encode()
        if value.isascii() and value.replace("_", "").isalpha()
        else re2.escape(_encode(value))
        for value in sorted(values)
    )


def _compile(pattern: bytes) -> "re2._Regexp":
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # Plain bytes, whatever they encode.
    options.longest_match = True
    options.max_mem = 1 << 28  # A ceiling, which only tens of thousands of secrets come near.
    return re2.compile(pattern, options)


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
