"""Tests as pytest and unittest collect them."""

import re

from codeoptix_core.languages import tree
from codeoptix_core.languages.folding import UNKNOWN
from codeoptix_core.languages.fragments import UNSEEN
from codeoptix_core.languages.python.folding import PythonFolder
from codeoptix_core.languages.testing import (
    DEAD_BRANCH,
    DiscoveryFacts,
    Suite,
    TestCase,
    TestRunners,
    has_option,
)
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import dotted_name, last_name, walk

_HOOK = re.compile(r"(async)?(set_?up|tear_?down)(_?(method|function|class|module))?$", re.I)
_NOT_TESTS = frozenset({"fixture", "route", "get", "post", "command", "property", "task"})
_OLDEST_IN_USE = (3, 6)
_fold = PythonFolder().binary
_TEST_FILE = re.compile(r"(^|/)[^/]*test[^/]*$", re.I)


class PythonRunners(TestRunners):
    signs = ("import pytest", "unittest", "\ndef test_")
    fixture_file = "conftest.py"

    def find_tests(self, module: Module, facts: DiscoveryFacts, among_code: bool) -> list[TestCase]:
        tests = _collect(facts, Suite(module), module.body)
        if not among_code and _TEST_FILE.search(module.path):
            return tests
        # Elsewhere, `test_connection` is as likely to be a feature or a helper as a test.
        return [test for test in tests if _is_unmistakable(test)]

    def is_hook(self, node: Node) -> bool:
        return type(node) is tree.Function and bool(
            _HOOK.match(node.name) or any(has_option(each, "autouse") for each in node.decorators)
        )

    def is_fixture(self, node: Node) -> bool:
        return type(node) is tree.Function and "fixture" in map(last_name, node.decorators)

    def fixed_truth(self, node: Node, facts: DiscoveryFacts, is_script: bool) -> bool | None:
        return _fixed_truth(node, facts, is_script)

    def is_generator(self, module: Module, function: tree.Function) -> bool:
        return module.source.find(b"yield", function.start, function.end) >= 0 and any(
            type(node) is tree.Unary and node.op == "yield"
            for node in walk(function.body, into_definitions=False)
        )


def _is_unmistakable(test: TestCase) -> bool:
    if owner := test.suite.owner:
        bases = map(last_name, owner.bases)
        return owner.name.startswith("Test") or any(base.endswith("TestCase") for base in bases)
    nodes = walk(test.function.body)
    return not test.function.parameters and any(type(node) is tree.Assert for node in nodes)


def _collect(facts: DiscoveryFacts, suite: Suite, body: list[Node]) -> list[TestCase]:
    tests: list[TestCase] = []
    by_name: dict[str, list[TestCase]] = {}
    for node in body:
        if type(node) is tree.Function and _is_test(node, suite):
            skipped = _skips(facts, node.decorators)
            found = [TestCase(suite, node.name, node, node, node.decorators, skipped)]
        elif type(node) is tree.Class:
            inner = _class_suite(facts, suite, node)
            found = _collect(facts, inner, node.body)
            _note_uncollected(facts, inner, found)
        else:
            for earlier in by_name.get(_unbound_by(node), ()):
                earlier.left_out = "a later statement hides it from the runner"
            tests += _note_statement(facts, suite, node)
            continue
        # An earlier class lives on when its namesake inherits from it.
        if not (type(node) is tree.Class and node.name in map(last_name, node.bases)):
            for earlier in by_name.get(node.name, ()):
                earlier.left_out = f"a later {node.name} replaces it"
        by_name[node.name] = found if node.name != UNSEEN else []
        tests += found
    return tests


def _unbound_by(node: Node) -> str:
    """Return the name of the test that a statement takes away, if it does."""
    match node:
        case tree.Unary(op="del", operand=tree.Name(id=name)):
            return name
        case tree.Assign(targets=[tree.Name(id=name)], value=tree.Const()):
            return name
        case tree.Assign(
            targets=[tree.Attribute(value=tree.Name(id=name), attr="__test__")],
            value=tree.Const(value=False),
        ):
            return name
    return ""


def _note_uncollected(facts: DiscoveryFacts, suite: Suite, tests: list[TestCase]) -> None:
    """Mark the tests of a class that its runner passes over."""
    owner = suite.owner
    if not tests or owner is None or facts.is_patch:
        return
    bases = [each for each in facts.ancestors(suite) if each != "object"]
    if [*filter(None, bases)] == ["unittest.TestCase"] and not (
        suite.decorators or facts.has_member(suite, "run")
    ):
        for test in tests:
            if test.function.is_async and not test.decorators:
                test.left_out = "a plain `TestCase` never awaits it"
    if not (bases or suite.decorators) and (reason := _why_passed_over(facts, suite, owner)):
        for test in tests:
            test.left_out = reason


def _why_passed_over(facts: DiscoveryFacts, suite: Suite, owner: tree.Class) -> str:
    is_named_for_it = owner.name.startswith("Test") or facts.has_member(suite, "__test__")
    if is_named_for_it and not facts.has_member(suite, "__init__"):
        return ""
    if (
        suite.module.source.count(owner.name.encode()) > 1
        or facts.mentions_of_class(owner.name.lstrip("_")) > 1
    ):
        return ""  # Another class may inherit its tests, or a script may run them.
    if is_named_for_it:
        return "pytest passes over a class with `__init__`"
    is_configured = facts.is_in_settings("python_classes")
    return "" if is_configured else "pytest passes over a class not named `Test…`"


def _is_test(function: tree.Function, suite: Suite) -> bool:
    is_named_so = function.name.startswith("test") or (suite.owner and function.name == "runTest")
    return bool(is_named_so) and _NOT_TESTS.isdisjoint(map(last_name, function.decorators))


def _class_suite(facts: DiscoveryFacts, parent: Suite, node: tree.Class) -> Suite:
    title = "" if node.name == UNSEEN else node.name
    suite = Suite(parent.module, parent, title, node, decorators=list(node.decorators))
    suite.is_skipped = _skips(facts, node.decorators)
    return suite


def _note_statement(facts: DiscoveryFacts, suite: Suite, node: Node) -> list[TestCase]:
    """Record what a statement means for the suite, and return any tests nested in it."""
    if type(node) is tree.If:
        certain = list(suite.statements)
        tests = _collect(facts, suite, node.otherwise)
        for branch in node.branches:
            found = _collect(facts, suite, branch.body)
            for test in found if facts.constant(branch.test) in (False, None) else ():
                test.left_out = DEAD_BRANCH
            tests += found
        suite.statements = certain
        return sorted(tests, key=lambda test: test.node.start)
    if type(node) is tree.Assign and node.value:
        target = dotted_name(node.targets[0])
        if target == "pytestmark":
            marks = node.value.items if type(node.value) is tree.Collection else [node.value]
            suite.decorators += marks
            suite.is_skipped |= _skips(facts, marks)
        elif target == "__test__" and not suite.owner:
            suite.is_skipped |= facts.constant(node.value) is False
    elif type(node) is tree.Call and not suite.owner:
        suite.statements.append(node)
    return []


def _skips(facts: DiscoveryFacts, decorators: list[Node]) -> bool:
    """Whether the decorators skip a test, or excuse its failure, on every machine."""

    for decorator in map(facts.unaliased, decorators):  # As in `later = pytest.mark.skip(...)`.
        name = last_name(decorator).lower()
        if name in ("skip", "expectedfailure"):
            return True
        if name in ("skipif", "skipunless", "xfail") and not has_option(decorator, "strict"):
            call = decorator if type(decorator) is tree.Call else None
            keywords = (
                [each.value for each in call.keywords if each.name == "condition"] if call else []
            )
            conditions = [*call.args, *keywords] if call else []
            condition = _fixed_truth(conditions[0], facts) if conditions else True
            if condition is None:
                condition = facts.constant(conditions[0], follows_names=True)
            if isinstance(condition, int) and bool(condition) != (name == "skipunless"):
                return True
    return False


def _fixed_truth(node: Node, facts: DiscoveryFacts, is_script: bool = False) -> bool | None:
    """Decide a comparison such as `sys.version_info < (3,)` or `__name__ == "__main__"`."""
    if type(node) is not tree.Compare:
        return None
    subject = node.operands[0]
    name = dotted_name(subject.value if type(subject) is tree.Subscript else subject) or ""
    if name == "__name__" and facts.constant(node.operands[1]) == "__main__":
        return is_script == (node.ops[0] == "==")
    bound = facts.constant(node.operands[1]) if name.startswith("sys.version_info") else UNKNOWN
    if name.endswith(".major") or (
        type(subject) is tree.Subscript and facts.constant(subject.index) == 0
    ):
        outcome = _fold(node.ops[0], 3, bound)
    else:
        is_ancient = type(bound) is tuple and _fold("<", bound, _OLDEST_IN_USE) is True
        outcome = _fold(node.ops[0], _OLDEST_IN_USE, bound) if is_ancient else UNKNOWN
    return None if outcome is UNKNOWN else bool(outcome)
