"""What a condition shows of the values that it tests."""

import re
from collections.abc import Sequence
from functools import lru_cache

from codeoptix_core.analysis.constants import UNKNOWN
from codeoptix_core.analysis.taint import containers, regexes
from codeoptix_core.analysis.taint.taints import EVERY_KIND, UNTRUSTED, Facts
from codeoptix_core.analysis.taint.values import ANY_KEY, Value, join

Implied = tuple[Facts, Facts]

NORMALISED = "normalised"
_VALIDATOR_NAME = re.compile(
    r"valid|(?:is|_)_?safe|allowed|trusted|whitelist|allowlist|sanitiz|sanitis|escape"
    r"|(?:check|ensure|assert|verify|require)\w*(?:path|name|url|input|ident|within|inject)",
    re.I,
)
# With each character gone, these kinds of sink are out of reach.
KINDS_NEEDING = {
    "'": frozenset({"sql", "xpath", "code"}),
    "<": frozenset({"xss"}),
    "\n": frozenset({"log", "header"}),
}
PATH = frozenset({"path"})
_PLACE = frozenset({"ssrf", "redirect"})
_NOT_AN_OBJECT = frozenset({"nosql"})
_URL_PARTS = {"netloc", "hostname", "host", "origin"}
_PLAIN_TEXT_TESTS = {"isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier"}
_NUMBER_TESTS = {"isInteger", "isSafeInteger", "isFinite"}
_FIXED_SITE = re.compile(r"https?://[^/]+/")


@lru_cache(maxsize=16384)
def names_a_validator(name: str) -> bool:
    return _VALIDATOR_NAME.search(name) is not None


def _about(value: Value, kinds: frozenset[str]) -> Facts:
    return {(taint.root, taint.path): kinds for taint in value.taints}


def _about_input(value: Value, kinds: frozenset[str]) -> Facts:
    """For a check on something derived, such as a URL's host, that vouches for the whole."""
    return {(taint.root, taint.selection): kinds for taint in value.taints}


def _is_trusted(value: Value) -> bool:
    return not any(taint.origin in UNTRUSTED for taint in value.all_taints())


def allowed(value: Value) -> Facts:
    """Return what follows from being one of a set of values that the program chose."""
    last_parts = {taint.path[-1] for taint in value.taints if taint.path}
    if last_parts & _URL_PARTS:
        return {**_about_input(value, _PLACE), **_about(value, EVERY_KIND)}
    if last_parts & {"(commonpath", "(commonprefix", "parent", "(basename", "name"}:
        return {**_about_input(value, PATH), **_about(value, EVERY_KIND)}
    return _about(value, EVERY_KIND)


def _membership(item: Value, whole: Value) -> Implied | None:
    if type(item.const) is str and whole.taints:
        if item.const.startswith("..") or item.const == "/":
            return _about_input(whole, PATH), {}
        kinds = KINDS_NEEDING.get(item.const)
        return (_about_input(whole, kinds), {}) if kinds else None
    if whole.name.endswith(".parents"):
        return {}, _about_input(whole, PATH)
    return ({}, allowed(item)) if item.taints and _is_trusted(whole) else None


def _subset(part: Value, whole: Value) -> Implied | None:
    members = join(containers.keys(part), containers.contents(part))
    return ({}, allowed(members)) if _is_trusted(whole) else None


def _of_each(facts: Facts) -> Facts:
    """What holds for each character or key holds for the whole."""
    return {
        (root, path[:-1] if path[-1:] == (ANY_KEY,) else path): kinds
        for (root, path), kinds in facts.items()
    }


def _equality(left: Value, right: Value) -> Implied | None:
    for tested, other in ((left, right), (right, left)):
        if tested.name == "typeof" and tested.items and other.const in ("string", "number"):
            kinds = EVERY_KIND if other.const == "number" else _NOT_AN_OBJECT
            return {}, _about(tested.items["of"], kinds)
        if tested.name.endswith(".indexOf()") and other.const == 0:
            return tested.implies  # It is at the start.
        if tested.implies and other.const in (None, False, -1):
            return tested.implies[::-1]
        if tested.taints and (type(other.const) is str or _names_a_place(tested)):
            return ({}, allowed(tested)) if _is_trusted(other) or _names_a_place(other) else None
    return None


def _names_a_place(value: Value) -> bool:
    places = {*_URL_PARTS, "(commonpath", "(commonprefix", "parent", "(basename"}
    return any(taint.path[-1] in places for taint in value.taints if taint.path)


def of_comparison(op: str, left: Value, right: Value) -> Implied | None:
    if op in ("in", "not in"):
        implied = _membership(left, right)
    elif op in ("==", "!=", "is", "is not"):
        implied = _equality(left, right)
    elif left.name.endswith(".indexOf()") and left.implies and right.const in (0, -1):
        return left.implies[::-1] if op.startswith("<") else left.implies
    elif op == "<=" and left.taints and right.shape:
        return _subset(left, right)
    else:
        return None
    return implied and (implied[::-1] if op in ("not in", "!=", "is not") else implied)


def is_normalised(path: Value) -> bool:
    return all(NORMALISED in taint.calls for taint in path.taints)


def _prefix(text: Value, prefix: Value) -> Implied | None:
    if prefix.const == "..":
        return (of_containment(text), {})
    if prefix.const == "//":
        return _about_input(text, frozenset({"redirect"})), {}
    if _FIXED_SITE.match(containers.contents(prefix).spelling or prefix.spelling):
        return {}, _about_input(text, _PLACE)
    return ({}, of_containment(text)) if _is_trusted(prefix) else None


def _match(method: str, pattern: Value, subject: Value) -> Implied | None:
    if pattern.const is UNKNOWN and not pattern.text:
        return ({}, _about(subject, EVERY_KIND)) if method != "search" else None
    text = pattern.spelling
    from_start = method in ("match", "fullmatch") or text.startswith(("^", r"\A"))
    if from_start and (method == "fullmatch" or text.endswith(("$", r"\Z", r"\z"))):
        if regexes.can_match(text):
            return None
        can_climb = regexes.can_match(text, "/") and regexes.can_match(text, ".")
        kinds = frozenset({"sql", "xpath", "command", "xss", "ldap"}) if can_climb else EVERY_KIND
        return {}, _about(subject, kinds)
    if r"\.\." in text and not from_start:
        return _about_input(subject, PATH), {}
    if text.startswith("[") and not from_start:  # A search for any character that is not allowed.
        return _about(subject, EVERY_KIND), {}
    return None


def of_call(method: str, receiver: Value, args: Sequence[Value]) -> Implied | None:
    """Return what a library predicate, such as `isdigit` or `re.fullmatch`, shows."""
    if method in _PLAIN_TEXT_TESTS:
        return {}, _about(receiver, EVERY_KIND)
    if not args:
        return None
    if method in ("any", "all") and args[0].implies:
        if_none, if_all = map(_of_each, args[0].implies)
        return (if_none, {}) if method == "any" else ({}, if_all)
    if method == "issubset":
        return _subset(receiver, args[0])
    if method in ("startswith", "startsWith"):
        return _prefix(receiver, args[0])
    if method == "is_relative_to":
        return {}, of_containment(receiver)
    if (
        method == "indexOf"
        and receiver.taints
        and is_normalised(receiver)
        and args[0].const != ".."
    ):
        return _prefix(receiver, args[0])
    if method in ("includes", "has", "indexOf", "hasOwnProperty"):
        return _membership(args[0], receiver)
    if method in ("match", "fullmatch", "search", "test"):
        if receiver.name == "re":
            return _match(method, args[0], args[-1]) if len(args) == 2 else None
        is_on_text = args[0].name == "RegExp()"
        return (
            _match("test", args[0], receiver) if is_on_text else _match(method, receiver, args[0])
        )
    if method in _NUMBER_TESTS or (method == "isinstance" and args[-1].name in ("int", "float")):
        return {}, _about(args[0], EVERY_KIND)
    if method == "isinstance" and args[-1].name == "str":
        return {}, _about(args[0], _NOT_AN_OBJECT)
    if method == "isNaN":
        return _about(args[0], EVERY_KIND), {}
    return None


def of_containment(path: Value) -> Facts:
    """Return what follows from a path being inside a folder, which `..` could fake."""
    return _about_input(path, PATH) if is_normalised(path) else {}


def of_host(host: Value) -> Implied:
    """An address with no host is local."""
    return _about_input(host, frozenset({"redirect"})), {}


def of_validator(args: Sequence[Value], kinds: frozenset[str]) -> Facts:
    """Return what a validator whose code is not at hand is taken to show."""
    return {key: kinds for value in args for key in _about_input(value, kinds)}
