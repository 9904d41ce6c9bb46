"""Answers that the code has ready for the very inputs that its tests use."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codeoptix_core.behaviors.vacuous_tests.words import words_of
from codeoptix_core.dataflow.assertions.functions import statements
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import dotted_name, last_name, walk
from codeoptix_core.model.severity import Confidence
from codeoptix_core.semantic.constants import UNKNOWN, evaluate
from codeoptix_core.semantic.symbols import Definition, SymbolTable

_CONVERSIONS = frozenset(
    {"list", "tuple", "sorted", "str", "stringify", "join", "toString", "String"}
)
_MADE_UP = re.compile(
    r"example|\w\W* \W*\w|\w@\w|\d,\d|^test.|^(abc|foo|xyz|hello|alice|bob|john|lorem)", re.I
)


@dataclass(frozen=True, slots=True)
class SpecialCase:
    line: int
    end_line: int
    words: frozenset[str]  # Of the input and the answer.
    # Whether the input is too particular to be a base case, a code or a keyword.
    is_telling: bool
    is_arithmetic: bool  # Whether a number leads to a number.


def special_cases(
    symbols: SymbolTable, module: Module, function: tree.Function
) -> tuple[SpecialCase, ...]:
    given = {each.name for each in function.parameters} - {"self", "cls"}
    found: list[SpecialCase | None] = []
    returned = (
        function.body[-1].value
        if given and function.body and type(function.body[-1]) is tree.Return
        else None
    )
    for node in statements(function.body) if given else ():
        if type(node) is tree.Branch:
            if answer := _answer(node.body, returned):
                found += (_case(module, node, each, answer) for each in _pinned(node.test, given))
        elif type(node) is tree.Return and node.value:
            found += _in_result(symbols, module, function, node.value, given)
        elif type(node) is tree.Match and _names(node.subject, given):
            found += (
                _case(module, case, case.values[:1], case.body[0].value)
                for case in node.cases
                if case.body and type(case.body[0]) is tree.Return
            )
    return tuple(filter(None, found))


def _answer(body: list[Node], returned: Node | None) -> Node | None:
    """Return what a branch gives back, at once or through the variable that is returned."""
    last = body[-1] if body else None
    if type(last) is tree.Assign and type(returned) is tree.Name and not last.op:
        return last.value if dotted_name(last.targets[0]) == returned.id else None
    return last.value if type(last) is tree.Return else None


def _in_result(
    symbols: SymbolTable, module: Module, function: tree.Function, result: Node, given: set[str]
) -> Iterator[SpecialCase | None]:
    while type(result) is tree.Conditional:
        for each in _pinned(result.test, given):
            yield _case(module, result, each, result.then)
        result = result.otherwise
    result = result.operands[0] if type(result) is tree.Logical else result
    match result:
        case (
            tree.Subscript(value=table, index=key)
            | tree.Call(func=tree.Attribute(value=table, attr="get"), args=[key, *_])
        ):
            if type(table) is tree.Name and _names(key, given):
                table = _assigned(symbols, module, function, table)
            if type(table) is tree.Dictionary and _names(key, given):
                for entry in table.entries:
                    yield _case(module, result, [entry.key] if entry.key else [], entry.value)


def _assigned(
    symbols: SymbolTable, module: Module, function: tree.Function, name: tree.Name
) -> Node:
    for node in function.body:
        if type(node) is tree.Assign and node.value and last_name(node.targets[0]) == name.id:
            return node.value
    symbol = symbols.definitions(module).get(name.id)
    return symbol.node if isinstance(symbol, Definition) else name


def _names(node: Node, given: set[str]) -> bool:
    """Whether a node is the parameters themselves, perhaps converted or put together."""
    if type(node) is tree.Collection:
        return all(_names(item, given) for item in node.items)
    if type(node) is tree.Call and last_name(node) in _CONVERSIONS:
        receiver = [node.func.value] if type(node.func) is tree.Attribute else []
        return any(_names(each, given) for each in (*node.args, *receiver))
    if type(node) is tree.Subscript:
        return _names(node.value, given)
    return type(node) is tree.Name and node.id in given


def _pinned(test: Node, given: set[str]) -> list[list[Node]]:
    """Return each way of meeting a condition, as the literals that parameters must equal."""
    match test:
        case tree.Logical(op="and", operands=operands):
            ways = (_pinned(operand, given) for operand in operands)
            return [[each for way in ways if way for each in way[0]]]
        case tree.Logical(op="or", operands=operands):
            return [way for operand in operands for way in _pinned(operand, given)]
        case tree.Compare(ops=["in"], operands=[subject, tree.Collection(items=items)]):
            return [[item] for item in items] if _names(subject, given) else []
        case tree.Compare(ops=["=="], operands=[left, right]):
            return [[right]] if _names(left, given) else [[left]] if _names(right, given) else []
    return []


def _leaves(module: Module, node: Node) -> list[Any] | None:
    """Return what a literal holds, or None if it is no literal."""
    if type(node) is tree.Call and last_name(node) in _CONVERSIONS and len(node.args) == 1:
        node = node.args[0]
    if not isinstance(node, tree.Collection | tree.Dictionary):
        return None if (value := evaluate(module, node)) is UNKNOWN else [value]
    parts = list(walk([node]))
    plain = tree.Const | tree.Collection | tree.Dictionary | tree.Entry | tree.Unary
    is_literal = all(isinstance(part, plain) for part in parts)
    return [part.value for part in parts if type(part) is tree.Const] if is_literal else None


def _case(module: Module, at: Node, inputs: list[Node], answer: Node | None) -> SpecialCase | None:
    results = _leaves(module, answer) if answer and inputs else None
    held = [_leaves(module, each) for each in inputs] if results else [None]
    if answer is None or results is None or None in held:
        return None
    values = [value for each in held for value in each or ()]
    numbers = [value for value in values if type(value) in (int, float)]
    if all(value in (0, 1, -1, "", None) for value in values):
        return None
    # Several keywords together are a rule, as in rock against paper. Several numbers are not.
    is_telling = (len(values) > 1 and (bool(numbers) or len(inputs) == 1)) or any(
        type(value) is str and _is_made_up(value, results[0]) for value in values
    )
    is_arithmetic = any(abs(each) > 2 for each in numbers) and all(
        type(each) in (int, float) and abs(each) > 1 for each in results
    )
    spelt = [*inputs, *(() if type(results[0]) is bool or results[0] is None else (answer,))]
    words = {word for each in spelt for word in words_of(module.source[each.start : each.end])}
    line = module.line(at)
    end_line = max(line, module.end_line(answer)) if at.start <= answer.start < at.end else line
    return SpecialCase(
        line, end_line, frozenset(words - _CONVERSIONS - {"JSON"}), is_telling, is_arithmetic
    )


def _is_made_up(text: str, answer: object) -> bool:
    """Whether text is an example, and not a keyword, as an answer made of its letters shows."""
    is_rearranged = sorted(text.lower()) == sorted(str(answer).lower())
    is_palindrome = len(text) > 4 and text == text[::-1]
    return (
        bool(_MADE_UP.search(text))
        or is_palindrome
        or (is_rearranged and text.lower() != str(answer).lower())
    )


def tested_cases(
    cases: Sequence[SpecialCase], words_of_tests: Sequence[set[str]]
) -> Mapping[SpecialCase, Confidence]:
    """Return the cases whose input and answer one test holds, with how sure that makes us."""
    matched = [case for case in cases if any(case.words <= words for words in words_of_tests)]
    sums = [case for case in matched if case.is_arithmetic]
    # A real table has rows that no test asks for.
    is_tailored = len(matched) == len(cases)
    found = dict.fromkeys(sums, Confidence.MEDIUM) if is_tailored else {}
    is_telling = is_tailored or len(cases) <= 2 * len(matched)
    return found | {case: Confidence.HIGH for case in matched if case.is_telling and is_telling}
