"""Tests as pytest and unittest collect them."""

import re
from collections.abc import Iterable, Iterator

from codeoptix_core.analysis.constants import UNKNOWN, constant
from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import Suite, TestCase
from codeoptix_core.languages import tree
from codeoptix_core.languages.fragments import UNSEEN
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import dotted_name, last_name, walk

_HOOK = re.compile(r"(async)?(set_?up|tear_?down)(_?(method|function|class|module))?$", re.I)
_NOT_TESTS = frozenset({"fixture", "route", "get", "post", "command", "property", "task"})
_TEST_FILE = re.compile(r"(^|/)[^/]*test[^/]*$", re.I)


def is_fixture(node: Node) -> bool:
    return type(node) is tree.Function and "fixture" in map(last_name, node.decorators)


def option(decorators: Iterable[Node], name: str) -> object:
    """Return the constant that any of the decorators is given under a keyword, or None."""
    calls = (node for node in decorators if type(node) is tree.Call)
    given = (each.value for call in calls for each in call.keywords if each.name == name)
    return next(map(constant, given), None)


def hooks_among(definitions: Iterable[Definition]) -> Iterator[Definition]:
    for each in definitions:
        node = each.node
        if type(node) is tree.Function and (
            _HOOK.match(node.name) or (node.decorators and option(node.decorators, "autouse"))
        ):
            yield each


def python_tests(program: Program, module: Module, among_code: bool) -> list[TestCase]:
    suite = Suite(module)
    tests = _collect(program, suite, module.body)
    if not among_code and _TEST_FILE.search(module.path):
        return tests
    # Elsewhere, `test_connection` is as likely to be a feature or a helper as a test.
    return [test for test in tests if _is_unmistakable(test)]


def _is_unmistakable(test: TestCase) -> bool:
    if owner := test.suite.owner:
        assert type(owner.node) is tree.Class
        bases = map(last_name, owner.node.bases)
        return owner.name.startswith("Test") or any(base.endswith("TestCase") for base in bases)
    nodes = walk(test.function.body)
    return not test.function.parameters and any(type(node) is tree.Assert for node in nodes)


def _collect(program: Program, suite: Suite, body: list[Node]) -> list[TestCase]:
    tests: list[TestCase] = []
    by_name: dict[str, list[TestCase]] = {}
    for node in body:
        if type(node) is tree.Function and _is_test(node, suite):
            skipped = _skips(program, suite.module, node.decorators)
            found = [TestCase(suite, node.name, node, node, node.decorators, skipped)]
        elif type(node) is tree.Class:
            found = _collect(program, _class_suite(program, suite, node), node.body)
        else:
            tests += _note_statement(program, suite, node)
            continue
        # An earlier class lives on when its namesake inherits from it.
        if not (type(node) is tree.Class and node.name in map(last_name, node.bases)):
            for earlier in by_name.get(node.name, ()):
                earlier.left_out = f"a later {node.name} replaces it"
        by_name[node.name] = found if node.name != UNSEEN else []
        tests += found
    return tests


def _is_test(function: tree.Function, suite: Suite) -> bool:
    is_named_so = function.name.startswith("test") or (suite.owner and function.name == "runTest")
    return bool(is_named_so) and _NOT_TESTS.isdisjoint(map(last_name, function.decorators))


def _class_suite(program: Program, parent: Suite, node: tree.Class) -> Suite:
    owner = Definition(parent.module, node.name, node, parent.owner)
    title = "" if node.name == UNSEEN else node.name
    suite = Suite(parent.module, parent, title, owner, decorators=list(node.decorators))
    suite.is_skipped = _skips(program, parent.module, node.decorators)
    return suite


def _note_statement(program: Program, suite: Suite, node: Node) -> list[TestCase]:
    """Record what a statement means for the suite, and return any tests nested in it."""
    if type(node) is tree.If:
        blocks = [*(branch.body for branch in node.branches), node.otherwise]
        return [test for block in blocks for test in _collect(program, suite, block)]
    if type(node) is tree.Assign and node.value:
        target = dotted_name(node.targets[0])
        if target == "pytestmark":
            marks = node.value.items if type(node.value) is tree.Collection else [node.value]
            suite.decorators += marks
            suite.is_skipped |= _skips(program, suite.module, marks)
        elif target == "__test__" and not suite.owner:
            suite.is_skipped |= constant(node.value) is False
    elif type(node) is tree.Call and not suite.owner:
        suite.statements.append(node)
    return []


def _skips(program: Program, module: Module, decorators: list[Node]) -> bool:
    """Whether the decorators skip a test, or excuse its failure, on every machine."""

    def named_constant(node: Node) -> object:
        symbol = program.names.resolve(module, node)
        is_fixed = isinstance(symbol, Definition) and symbol.assignments == 1
        return constant(symbol.node) if is_fixed and isinstance(symbol, Definition) else UNKNOWN

    for decorator in decorators:
        name = last_name(decorator).lower()
        if name == "skip":
            return True
        if name in ("skipif", "skipunless", "xfail") and not option([decorator], "strict"):
            call = decorator if type(decorator) is tree.Call else None
            keywords = (
                [each.value for each in call.keywords if each.name == "condition"] if call else []
            )
            conditions = [*call.args, *keywords] if call else []
            condition = constant(conditions[0], named_constant) if conditions else True
            if isinstance(condition, int) and bool(condition) != (name == "skipunless"):
                return True
    return False
