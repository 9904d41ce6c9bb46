"""What a submitted regular expression lets through, and whether it can be made to hang."""

import importlib
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

# The standard library's own parser has no public name. It only parses: nothing is matched.
_parser = importlib.import_module("re._parser")
_Items = list[tuple[Any, Any]]
_MAX_LENGTH = 2000
_PLAIN_CLASSES = {"CATEGORY_DIGIT", "CATEGORY_WORD", "CATEGORY_SPACE"}
_DANGEROUS = "'\"<>;|&$`()\\"


@lru_cache(maxsize=1024)
def _parsed(pattern: str) -> _Items | None:
    if len(pattern) > _MAX_LENGTH:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_parser.parse(re.sub(r"\(\?<(?=\w)", "(?P<", pattern)))
    except (re.error, OverflowError, RecursionError, ValueError):
        return None


def _inside(op: Any, argument: Any) -> list[_Items]:
    if op.name == "BRANCH":
        return [list(branch) for branch in argument[1]]
    is_group = op.name in ("SUBPATTERN", "MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
    return [list(argument[-1])] if is_group else []


def _all_items(items: _Items) -> Iterator[tuple[Any, Any]]:
    for op, argument in items:
        yield op, argument
        for part in _inside(op, argument):
            yield from _all_items(part)


def _admits(op: Any, argument: Any, character: str) -> bool:
    code = ord(character)
    match op.name:
        case "IN":
            listed = any(_admits(kind, member, character) for kind, member in argument)
            return listed != bool(argument[0][0].name == "NEGATE")
        case "RANGE":
            return bool(argument[0] <= code <= argument[1])
        case "CATEGORY":
            return argument.name not in _PLAIN_CLASSES
        case "LITERAL" | "NOT_LITERAL":
            return bool(argument == code) == bool(op.name == "LITERAL")
    return bool(op.name == "ANY")


def can_match(pattern: str, characters: str = _DANGEROUS) -> bool:
    """Whether a match could hold any of these punctuation marks. An unreadable pattern could."""
    items = _parsed(pattern)
    return items is None or any(
        _admits(op, argument, character)
        for op, argument in _all_items(items)
        for character in characters
    )


def admits_only_words(pattern: str) -> bool:
    is_anchored = pattern.startswith("^") and pattern.endswith("$")
    return is_anchored and not can_match(pattern, _DANGEROUS + "/")


def _is_unbounded(op: Any, argument: Any) -> bool:
    return op.name in ("MAX_REPEAT", "MIN_REPEAT") and argument[1] == _parser.MAXREPEAT


def _is_just_a_loop(items: _Items) -> bool:
    """Whether an unbounded repeat can make up the whole, all else being optional."""
    required = [(op, a) for op, a in items if not (op.name.endswith("_REPEAT") and a[0] == 0)]
    return len(required) <= 1 and any(
        _is_unbounded(op, argument) or any(map(_is_just_a_loop, _inside(op, argument)))
        for op, argument in required or items
    )


@lru_cache(maxsize=1024)
def backtracks_badly(pattern: str) -> bool:
    """Whether it repeats a repeat, as `(a+)+` does, which takes exponential time to fail."""
    return any(
        _is_unbounded(op, argument) and _is_just_a_loop(list(argument[2]))
        for op, argument in _all_items(_parsed(pattern) or [])
    )
