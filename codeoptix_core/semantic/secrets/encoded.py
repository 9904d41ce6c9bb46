"""Secrets under base64, which hides nothing from a reader who has a terminal."""

import re
from base64 import urlsafe_b64decode

import re2

from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.semantic.secrets.candidate import Candidate
from codeoptix_core.semantic.secrets.patterns import Format, value_of
from codeoptix_core.semantic.secrets.vocabulary import is_placeholder

_BASE64 = re.compile(r"[\w+/-]{6,}={0,2}", re.ASCII)
_DIGIT = "[A-Za-z0-9+/]"


def decoded(value: str) -> str:
    """Return the text that `value` spells in base64, or nothing."""
    value = "".join(value.split())
    if not _BASE64.fullmatch(value):
        return ""
    try:
        text = urlsafe_b64decode(value + "==").decode("ascii")
    except ValueError:
        return ""
    return text if "".join(text.split()).isprintable() else ""


def _private_key(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, written = value_of(match)
    if "PRIVATE KEY-----" not in decoded(written):
        return None
    value = "\n".join(written.split())
    return Candidate(start, end, value, kind, Confidence.HIGH, "", Severity.CRITICAL)


def _account(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, value = value_of(match)
    password = decoded(value).partition(":")[2]
    if not password or is_placeholder(password):
        return None
    return Candidate(start, end, value, kind, Confidence.HIGH)


ENCODED = (
    # It begins as a PEM file does, or as the JSON of a service account, and may be wrapped.
    Format(
        "private key",
        rf"\b((?:LS0tLS1CRUdJTi|ewo|eyJ){_DIGIT}{{40}}{_DIGIT}*"
        rf"(?:(?:\n[ \t]*{_DIGIT}{{60}}{_DIGIT}*)+(?:\n[ \t]*{_DIGIT}+(?:=|(?m:$)))?)?=*)",
        _private_key,
    ),
    Format(
        "password in base64", rf"""\b_?auth\\?["']? ?[:=] ?\\?["']?({_DIGIT}{{6,}}=*)""", _account
    ),
    Format("authorization header", rf"(?i)\bBasic ({_DIGIT}{{6,}}=*)", _account),
)
