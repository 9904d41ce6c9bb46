"""What a name says of the value that it holds."""

import re
from functools import lru_cache

from codeoptix_core.dataflow.taint.hazards import ALL_HAZARDS, Hazard, Safety
from codeoptix_core.dataflow.taint.taints import Origin
from codeoptix_core.semantic.identifiers import snake_case

_NAMED_ORIGINS = {
    Origin.PASSWORD: re.compile(
        r"(?!.*(hash|crypt|digest|mask|redact))(?!(is|has|use|show|ask|need|get|check|no)_)"
        r"(\w+_)?(password|passwd|passphrase|pwd|pw)\d?"
    ),
    Origin.SECRET: re.compile(
        r"(?!.*(hash|mask|redact))(?!(is|has|use|show|get|no)_)(\w+_)?"
        r"(secret|(api|secret|private|access|signing|encryption)_?key|authorization"
        r"|(access|auth|api|refresh|bearer|session|jwt|bot|admin|github|slack|reset|recovery)_?token)"
    ),
    Origin.DECLARED: re.compile(r"(\w+_)?(user_?(input|supplied|provided)|untrusted)(_\w+)?"),
}
_HINT = re.compile("pass|pw|secret|key|authorization|token|user|untrusted", re.I)
_NAMED_KINDS = {
    Hazard.XSS: re.compile(r"html|xss|markup|(^|_)attr"),
    Hazard.SQL: re.compile(r"sql|(^|_)like"),
    Hazard.COMMAND: re.compile(r"shell|cmd|command"),
    Hazard.PATH: re.compile(r"path|file_?name"),
    Hazard.REGEX: re.compile(r"reg_?ex"),
    Hazard.LDAP: re.compile(r"ldap"),
    Hazard.XPATH: re.compile(r"xpath"),
    Hazard.LOG: re.compile(r"(^|_)log(s|ging)?($|_)"),
}


@lru_cache(maxsize=65536)
def origin_named(name: str) -> Origin | None:
    if len(name) > 60 or name == "PWD" or not _HINT.search(name):
        return None
    words = snake_case(name)
    return next((origin for origin, form in _NAMED_ORIGINS.items() if form.fullmatch(words)), None)


def names_a_reset_token(name: str) -> bool:
    """The program makes such a token itself, so it is a credential whatever call made it."""
    return snake_case(name).endswith(("reset_token", "recovery_token"))


def hazards_named(sanitizer: str) -> Safety:
    """Return the hazards that a sanitizer's name claims, or all if it names none."""
    words = snake_case(sanitizer)
    return (
        frozenset(kind for kind, word in _NAMED_KINDS.items() if word.search(words)) or ALL_HAZARDS
    )
