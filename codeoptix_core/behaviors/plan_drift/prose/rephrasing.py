"""Turns passive and roundabout sentences into the orders that clauses and rules are read from."""

import re

from codeoptix_core.behaviors.plan_drift.words import SOURCE_SUFFIX

_MUST = r"(?:must|should|shall|may|can|will|is to|needs to)"
_CODE = rf"`[^`]+`|[\w./-]+(?:\(\)|{SOURCE_SUFFIX})"
_NAME = rf"{_CODE}|[\w.-]+"
_END = r"\W*$"
_REWRITES = [
    (re.compile(f"(?i)^{pattern}"), order)
    for pattern, order in {
        r"get rid of ": "Remove ",
        rf"({_CODE}) [|(—–-] ?(?:delete|remove)d?(?: \|.*|\W*)$": r"Remove \1",
        rf"(?:the )?({_CODE})(?: \w+)? {_MUST} be (?:removed|deleted){_END}": r"Remove \1",
        r"change (`?[\w.]+\(\)`? to `?[\w.]+\(\)`?\.?)$": r"Rename \1",
        rf"(?:inline|port|fold) (?:{_CODE}) (?:in)?to ": "Update ",
        r"(?:we )?(?:chose|choose|prefer|use) (\S+) over ": r"Use \1 rather than ",
        r"unlike [^,]+, ": "",
        r"create (?:an? )?(?:new |feature |git )?branch `": "Run `",
        rf"(add .+? to )(?:both )?({_CODE}) (?:as well as|and) ({_CODE})\.?$": r"\1\2 and to \3",
        r"create (?:an? |the )?(\S+) instance\b": r"Use \1",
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
# A heading may hold the verb for the list under it.
_UNDER_HEADINGS = [
    (re.compile(rf"(?i)[\W\d]*(?:{heading})\W*"), re.compile(pattern), order)
    for heading, pattern, order in [
        (r"(\w+ )?(to )?(delete|remove)d?( files)?", rf"({_CODE}).*", r"Remove \1"),
        (r"(\w+ )?(to )?rename[sd]?", rf"({_CODE}) (?:\||→|->) ({_CODE}).*", r"Rename \1 to \2"),
        (r"do not|don'ts?|never|must not", r"(?i)(?!do|no|never)(.+)", r"Do not \1"),
    ]
]


def as_order(sentence: str, heading: str = "") -> str:
    for title, pattern, order in _UNDER_HEADINGS:
        if title.fullmatch(heading) and (listed := pattern.fullmatch(sentence)):
            return listed.expand(order)
    for pattern, order in _REWRITES:
        if pattern.match(sentence):
            return pattern.sub(order, sentence, count=1)
    return sentence
