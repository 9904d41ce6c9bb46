"""What a name says of the value that it holds."""

import re
from functools import lru_cache

from codeoptix_core.analysis.taint.taints import EVERY_KIND, Origin

_NAMED_ORIGINS = {
    Origin.PASSWORD: re.compile(
        r"(?!.*(hash|crypt|digest|mask|redact))(?!(is|has|use|show|ask|need|get|check|no)_)"
        r"(\w+_)?(password|passwd|passphrase|pwd|pw)\d?"
    ),
    Origin.SECRET: re.compile(
        r"(?!.*(hash|mask|redact))(?!(is|has|use|show|get|no)_)(\w+_)?"
        r"(secret|(api|secret|private|access|signing|encryption)_?key|authorization"
        r"|(access|auth|api|refresh|bearer|session|jwt|bot|admin|github|slack|reset)_?token)"
    ),
    Origin.DECLARED: re.compile(r"(\w+_)?(user_?(input|supplied|provided)|untrusted)(_\w+)?"),
}
_NAMED_KINDS = {
    "xss": re.compile(r"html|xss|markup|(^|_)attr"),
    "sql": re.compile(r"sql|(^|_)like"),
    "command": re.compile(r"shell|cmd|command"),
    "path": re.compile(r"path|file_?name"),
    "regex": re.compile(r"reg_?ex"),
    "ldap": re.compile(r"ldap"),
    "xpath": re.compile(r"xpath"),
    "log": re.compile(r"(^|_)log(s|ging)?($|_)"),
}
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[- ]")


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower().strip("_")


@lru_cache(maxsize=65536)
def origin_named(name: str) -> Origin | None:
    if len(name) > 60 or name == "PWD":
        return None
    words = snake_case(name)
    return next((origin for origin, form in _NAMED_ORIGINS.items() if form.fullmatch(words)), None)


def kinds_named(sanitizer: str) -> frozenset[str]:
    """Return the kinds of sink that a sanitizer's name claims, or every kind if it names none."""
    words = snake_case(sanitizer)
    return (
        frozenset(kind for kind, word in _NAMED_KINDS.items() if word.search(words)) or EVERY_KIND
    )
