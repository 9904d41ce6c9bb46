"""What a name says of the value that it holds."""

import re
from functools import lru_cache

from codeoptix_core.analysis.taint.taints import Origin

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
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[- ]")


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower().strip("_")


@lru_cache(maxsize=65536)
def origin_named(name: str) -> Origin | None:
    if len(name) > 60 or name == "PWD":
        return None
    words = snake_case(name)
    return next((origin for origin, form in _NAMED_ORIGINS.items() if form.fullmatch(words)), None)
