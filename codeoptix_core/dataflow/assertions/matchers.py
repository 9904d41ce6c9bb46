"""Reads the name of an assertion, in any library's spelling, as a condition on its operands."""

from collections.abc import Sequence
from functools import lru_cache

from codeoptix_core.dataflow.assertions import ops
from codeoptix_core.dataflow.assertions.conditions import (
    FALSE,
    NONE,
    TRUE,
    comparison,
    negation,
)
from codeoptix_core.dataflow.assertions.libraries import words_in
from codeoptix_core.dataflow.assertions.values import (
    SymbolicValue,
    constant_of,
    is_intact,
    matches_anything,
)
from codeoptix_core.semantic.identifiers import split_identifier

_FILLER = words_in(
    "assert should to be been is have has does that which and or than of at deep strict "
    "array list dict set tuple sequence multi line count frame series resolves eventually"
)
_RELATIONS = {
    word: relation
    for relation, words in {
        "==": "equal equals eq eql eqls same",
        "~": "close allclose almostequal almostequals approximately matchobject",
        "truthy": "true truthy ok",
        "falsy": "false falsy",
        "none": "none null undefined",
        "exists": "defined exist exists",
        "in": "in one",
        "contains": "contain include includes",
        ">": "greater above gt",
        ">=": "greaterequal least gte",
        "<": "less below lt",
        "<=": "lessequal most lte",
        "instanceof": "instance a an type",
        "length": "length",
        "property": "property",
        "matches": "match regex regexpmatches",
        "raises": "raises raisesregex raisesregexp throw throws throwerror rejects rejectsthrow",
        "fail": "fail unreachable",
    }.items()
    for word in words.split()
}
_OF_ONE_OPERAND = ("truthy", "falsy", "none", "exists")


@lru_cache(maxsize=1024)
def _meaning(spelling: str) -> tuple[str, bool]:
    """Return the relation that a name such as `not.toBeNull` states, and if it is negated."""
    words = split_identifier(spelling)
    key = "".join(word for word in words if word not in _FILLER and word != "not")
    return _RELATIONS.get(key, key), words.count("not") % 2 == 1


def stated_condition(spelling: str, operands: Sequence[SymbolicValue]) -> SymbolicValue:
    relation, is_negated = _meaning(spelling)
    if not relation:  # `assert`, `toBe` and `assertIs` are all filler.
        is_bare = len(operands) < 2 or spelling.rstrip("_").endswith("assert")
        relation = "truthy" if is_bare else "is" if spelling.startswith("assertIs") else "=="
    is_by_identity = (
        spelling.endswith(("toBe", "StrictEqual", "strictEqual")) and "eep" not in spelling
    )
    if (
        is_by_identity
        and is_negated
        and "toStrict" not in spelling
        and len(operands) > 1
        and _is_new(operands[1])
    ):
        return SymbolicValue(ops.OR, parts=(operands[0], TRUE))
    condition = _condition(relation, operands)
    return negation(condition) if is_negated else condition


def _is_new(value: SymbolicValue) -> bool:
    return is_intact(value) and not value.parts


def _condition(relation: str, operands: Sequence[SymbolicValue]) -> SymbolicValue:
    if relation == "fail":
        return FALSE
    if operands and relation in _OF_ONE_OPERAND:
        subject = operands[0]
        stated = subject if relation in ("truthy", "falsy") else comparison("is", subject, NONE)
        return negation(stated) if relation in ("falsy", "exists") else stated
    if len(operands) >= 2:
        left, right = operands[:2]
        if relation in ("==", "is", "in", ">", ">=", "<", "<=", "instanceof"):
            return comparison(relation, left, right)
        if relation == "matches" and matches_anything(right):
            return SymbolicValue(ops.OR, parts=(left, TRUE))
        if relation == "property" and len(operands) == 3:
            read = SymbolicValue(
                ops.ATTRIBUTE, constant_of(right), (left,), moment=operands[2].moment
            )
            return comparison("==", read, operands[2])
        if relation == "~" and constant_of(right) == ():
            return negation(comparison("is", left, NONE))
        if relation == "~":
            return comparison("==", left, SymbolicValue(ops.APPROX, parts=tuple(operands[1:])))
        if relation == "contains":
            return comparison("in", right, left)
        if relation == "length":
            return comparison("==", SymbolicValue(ops.LEN, parts=(left,)), right)
    return SymbolicValue(
        ops.RAISES if relation == "raises" else ops.HOLDS, relation, tuple(operands)
    )
