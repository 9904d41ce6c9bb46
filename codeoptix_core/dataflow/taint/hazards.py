"""The ways in which input can do harm, and what sanitizers and guards establish about it."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache


class Hazard(StrEnum):
    """A way to misuse a value. Input is made safe for one hazard at a time."""

    CODE = "code"
    COMMAND = "command"
    CUSTOM = "custom"
    DESERIALIZE = "deserialize"
    FIELDS = "fields"
    HEADER = "header"
    JWT = "jwt"
    LDAP = "ldap"
    LOG = "log"
    NOSQL = "nosql"
    ORIGIN = "origin"
    PATH = "path"
    PROGRAM = "program"
    REDIRECT = "redirect"
    REFLECTION = "reflection"
    REGEX = "regex"
    SESSION = "session"
    SQL = "sql"
    SSRF = "ssrf"
    TEMPLATE = "template"
    XML = "xml"
    XPATH = "xpath"
    XSS = "xss"


class Constraint(StrEnum):
    """A fact about text that removes a hazard only with other facts, or only in some places."""

    NO_SINGLE_QUOTE = "no-single-quote"
    NO_DOUBLE_QUOTE = "no-double-quote"
    NO_BACKSLASH = "no-backslash"
    NO_TAG = "no-tag"
    NO_DOT_DOT = "no-dot-dot"
    NO_DOT_DOT_SLASH = "no-dot-dot-slash"  # It may still end in `..`, or use backslashes.
    RELATIVE = "relative"
    STARTS_LIKE_FOLDER = "starts-like-folder"  # It may be in a neighbour with a longer name.
    ONLY_DOUBLED = "only-doubled"  # Its quotes are doubled, but a backslash may stand before one.
    STARTS_WITH_SLASH = "starts-with-slash"
    NO_SECOND_SLASH = "no-second-slash"
    STARTS_WITH_QUOTE = "starts-with-quote"
    ENDS_WITH_QUOTE = "ends-with-quote"
    NO_INNER_QUOTE = "no-inner-quote"


Safety = frozenset[Hazard | Constraint]
ALL_HAZARDS: Safety = frozenset(Hazard)

_TOGETHER = {
    Hazard.PATH: {Constraint.NO_DOT_DOT, Constraint.RELATIVE},
    Hazard.REDIRECT: {
        Constraint.STARTS_WITH_SLASH,
        Constraint.NO_SECOND_SLASH,
        Constraint.NO_BACKSLASH,  # Browsers read `/\host` as `//host`.
    },
    # The text is one string literal.
    Hazard.CODE: {
        Constraint.STARTS_WITH_QUOTE,
        Constraint.ENDS_WITH_QUOTE,
        Constraint.NO_INNER_QUOTE,
    },
}
_WITHOUT: dict[str, set[Hazard | Constraint]] = {
    "'": {Constraint.NO_SINGLE_QUOTE},
    '"': {Constraint.NO_DOUBLE_QUOTE},
    "\\": {Constraint.NO_BACKSLASH},
    "<": {Constraint.NO_TAG, Hazard.XSS},  # `text.py` takes XSS back inside a tag.
    "\n": {Hazard.LOG, Hazard.HEADER},
    "/": {Hazard.PATH, Constraint.RELATIVE},
    ".": {Constraint.NO_DOT_DOT},
}
_SYNTAX = "'\"<>;|&$`()\\"
# What text with none of that syntax can still do, if it may hold all of these characters.
_STILL_POSSIBLE = {
    " ": {Hazard.SQL, Hazard.XPATH},
    "\n": {Hazard.SQL, Hazard.XPATH, Hazard.COMMAND, Hazard.LOG, Hazard.HEADER},
    "/": {Hazard.PATH, Hazard.PROGRAM},
    "/.": {Hazard.REDIRECT},
    ".": {Hazard.SSRF},
    "{": {Hazard.TEMPLATE},
}


def safety_of(*members: Hazard | Constraint) -> Safety:
    return frozenset(members)


def parse_safety(words: str) -> Safety:
    """Read a list such as `xss no-single-quote`, as the library data writes it."""
    return frozenset(Hazard(w) if w in ALL_HAZARDS else Constraint(w) for w in words.split())


@cache
def combine(first: Safety, second: Safety) -> Safety:
    """Return both, with the hazards that their constraints remove together."""
    known = first | second
    return known.union(hazard for hazard, needed in _TOGETHER.items() if needed <= known)


def without(is_absent: Callable[[str], bool]) -> Safety:
    """Return what follows from knowing which characters a text cannot hold."""
    found = frozenset().union(*(gain for char, gain in _WITHOUT.items() if is_absent(char)))
    if all(map(is_absent, _SYNTAX)):
        left = (risk for chars, risk in _STILL_POSSIBLE.items() if not any(map(is_absent, chars)))
        found |= ALL_HAZARDS.difference(*left)
    return found
