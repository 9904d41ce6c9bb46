"""Reads Firebase's security rules, for Firestore, Cloud Storage and the Realtime Database."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from codeoptix_core.formats.audience import ALL_ACTIONS, Action, Audience

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*(?!\*?\}}).*?(?:\*/|\Z)", re.S)
_RULES = re.compile(
    rf"""\bmatch\s+(?P<path>(?:/(?:\{{[^{{}}\s]*\}}|[^\s{{/]+))++)\s*\{{
      | \ballow\s+(?P<methods>\w+(?:\s*,\s*\w+)*+)
        (?:\s*:\s*if\b(?P<condition>(?:{_STRING}|(?!\ballow\s|\bmatch\s)[^;{{}}])*+))?
      | {_STRING} | [{{}}]""",
    re.X,
)
_FUNCTION = re.compile(r"\bfunction\s+(\w+)\(\s*\)\s*\{\s*return\b([^;{}]*+)")
_JSON_RULES = re.compile(rf"({_STRING})\s*:\s*(\{{|true|{_STRING})|{_STRING}|[{{}}]")
_ROOT = re.compile(r"^/(databases/[^/]+/documents|b/[^/]+/o|rules)")
_SIGNED_IN = re.compile(r"(request\.)?auth(\.uid)?!==?null|null!==?(request\.)?auth(\.uid)?")
# A new project's rules let everyone in until a date.
_ANYONE = re.compile(r"true|request\.time<=?timestamp\.date\([\d,]*\)|now<=?\d+")
_WRITES = ALL_ACTIONS - {Action.READ}
_METHODS = {
    **dict.fromkeys(("read", "get", "list"), frozenset({Action.READ})),
    "write": _WRITES,
    "create": frozenset({Action.ADD}),
    "update": frozenset({Action.CHANGE}),
    "delete": frozenset({Action.DELETE}),
}
_DEEPEST = 12
_LONGEST_CONDITION = 2000


@dataclass(frozen=True, slots=True)
class Allowance:
    path: str
    actions: frozenset[Action]
    audience: Audience
    line: int


def is_rules_file(path: str, text: str) -> bool:
    if path.endswith(".rules"):
        return "cloud.firestore" in text or "firebase.storage" in text
    return path.endswith(".json") and '"rules"' in text[:500] and '".write"' in text


def read_rules(path: str, text: str) -> tuple[Allowance, ...]:
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return tuple(_of_json(text) if path.endswith(".json") else _of_language(text))


def _with_lines(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], int]]:
    line, done = 1, 0
    for found in pattern.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        yield found, line


def _place(parts: list[str]) -> str:
    return _ROOT.sub("", "".join(parts[:_DEEPEST])) or "/"


def _of_language(text: str) -> Iterator[Allowance]:
    functions = {f"{name}()": body for name, body in _FUNCTION.findall(text)}
    known: dict[str, Audience] = {}
    for _ in range(3):  # A function may call one that is written later.
        known = {call: _audience(body, known) for call, body in functions.items()}
    parts: list[str] = []
    for found, line in _with_lines(_RULES, text):
        if found["path"] or found[0] == "{":
            parts.append(found["path"] or "")
        elif found[0] == "}":
            del parts[-1:]
        elif found["methods"]:
            methods = (_METHODS.get(each.strip(), ()) for each in found["methods"].split(","))
            audience = _audience(found["condition"] or "true", known)
            yield Allowance(_place(parts), frozenset().union(*methods), audience, line)


def _of_json(text: str) -> Iterator[Allowance]:
    parts: list[str] = []
    for found, line in _with_lines(_JSON_RULES, text):
        key = (found[1] or "")[1:-1]
        if "{" in (found[0], found[2]):
            parts.append(key and f"/{key}")
        elif found[0] == "}":
            del parts[-1:]
        elif key in (".read", ".write"):
            yield Allowance(
                _place(parts), _METHODS[key[1:]], _audience(found[2].strip('"'), {}), line
            )


def _audience(condition: str, calls: Mapping[str, Audience], depth: int = 0) -> Audience:
    condition = "".join(condition.split())
    if depth > _DEEPEST or len(condition) > _LONGEST_CONDITION:
        return Audience.SOME
    for operator, combine in (("||", max), ("&&", min)):
        if len(parts := _operands(condition, operator)) > 1:
            return combine(_audience(part, calls, depth + 1) for part in parts)
    if condition.startswith("(") and condition.endswith(")"):
        return _audience(condition[1:-1], calls, depth + 1)
    if _ANYONE.fullmatch(condition):
        return Audience.ANYONE
    if _SIGNED_IN.fullmatch(condition):
        return Audience.SIGNED_IN
    return Audience.NOBODY if condition == "false" else calls.get(condition, Audience.SOME)


def _operands(condition: str, operator: str) -> list[str]:
    parts: list[str] = []
    depth = 0
    for part in condition.split(operator):
        parts.append(f"{parts.pop()}{operator}{part}" if depth else part)
        depth += part.count("(") - part.count(")")
    return parts
