"""Turns passive and roundabout sentences into the orders that clauses and rules are read from."""

import re

_MUST = r"(?:must|should|shall|may|can|will|is to|needs to)"
_CODE = r"`[^`]+`|[\w./-]+(?:\(\)|\.(?:py|[jt]sx?))"
_NAME = rf"{_CODE}|[\w.-]+"
_END = r"\W*$"
_REWRITES = [
    (re.compile(f"(?i)^{pattern}"), order)
    for pattern, order in {
        r"get rid of ": "Remove ",
        rf"(?:the )?({_CODE})(?: \w+)? {_MUST} be (?:removed|deleted){_END}": r"Remove \1",
        r"stop using ": "Do not use ",
        rf"({_NAME}) {_MUST} (?:not|never) be used{_END}": r"Do not use \1",
        rf"({_NAME}) is (?:forbidden|banned|not allowed){_END}": r"Do not use \1",
        r"(move .+?) from \S+ (to|into) ": r"\1 \2 ",
        rf"({_CODE}) (?:{_MUST} (?:call|use)|calls) ({_CODE})": r"\1. Call \2 from \1",
        rf"(?:have|make) ({_CODE}) (?:call|use) ({_CODE})": r"Call \2 from \1",
        r"no imports? of (.+) outside (?:of )?(.+)": r"Only \2 may import \1",
        rf"({_NAME}) {_MUST} only be (?:imported|used) (?:in|by) (.+)": r"Only \2 may import \1",
        r"(?:do not|don't|never) import (.+) in(?:side|to)? (.+?)\.?$": r"\2 must not import \1",
    }.items()
]


def as_order(sentence: str) -> str:
    for pattern, order in _REWRITES:
        if pattern.match(sentence):
            return pattern.sub(order, sentence, count=1)
    return sentence
