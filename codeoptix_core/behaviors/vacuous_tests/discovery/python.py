"""Tests as pytest and unittest collect them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from codeoptix_core.analysis.constants import UNKNOWN, constant
from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import DEAD_BRANCH, Suite, TestCase
from codeoptix_core.behaviors.vacuous_tests.environment import fixed_truth
from codeoptix_core.languages import tree
from codeoptix_core.languages.fragments import UNSEEN
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import dotted_name, last_name, walk
from codeoptix_core.model.source import Role

_HOOK = re.compile(r"(async)?(set_?up|tear_?down)(_?(method|function|class|module))?$", re.I)
_NOT_TESTS = frozenset({"fixture", "route", "get", "post", "command", "property", "task"})
_CLASS_NAME = re.compile(r"[A-Z]\w*")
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
            inner = _class_suite(program, suite, node)
            found = _collect(program, inner, node.body)
            _note_uncollected(program, inner, found)
        else:
            for earlier in by_name.get(_unbound_by(node), ()):
                earlier.left_out = "a later statement hides it from the runner"
            tests += _note_statement(program, suite, node)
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


def _note_uncollected(program: Program, suite: Suite, tests: list[TestCase]) -> None:
    """Mark the tests of a class that its runner passes over."""
    owner = suite.owner
    if not tests or owner is None or program.submission.is_patch:
        return
    lineage = program.names.lineage(owner)
    bases = [each for each in lineage if isinstance(each, str) and each != "object"]
    if bases == ["unittest.TestCase"] and not (
        suite.decorators or program.names.member(owner, "run")
    ):
        for test in tests:
            if test.function.is_async and not test.decorators:
                test.left_out = "a plain `TestCase` never awaits it"
    is_plain = len(lineage) == 1 or lineage[1:] == ["object"]
    if is_plain and not suite.decorators and (reason := _why_passed_over(program, owner)):
        for test in tests:
            test.left_out = reason


def _why_passed_over(program: Program, owner: Definition) -> str:
    is_named_for_it = owner.name.startswith("Test") or "__test__" in owner.members
    if is_named_for_it and "__init__" not in owner.members:
        return ""
    if (
        owner.module.source.count(owner.name.encode()) > 1
        or program.shared(_mentions)[owner.name.lstrip("_")] > 1
    ):
        return ""  # Another class may inherit its tests, or a script may run them.
    if is_named_for_it:
        return "pytest passes over a class with `__init__`"
    is_configured = program.shared(_names_its_classes)
    return "" if is_configured else "pytest passes over a class not named `Test…`"


def _mentions(program: Program) -> Counter[str]:
    texts = (file.text for file in program.files.values() if file.role is Role.TEST)
    return Counter(_CLASS_NAME.findall("\n".join(texts)))


def _names_its_classes(program: Program) -> bool:
    return any("python_classes" in file.text for file in program.files.values())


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
        certain = list(suite.statements)
        tests = _collect(program, suite, node.otherwise)
        for branch in node.branches:
            found = _collect(program, suite, branch.body)
            for test in found if constant(branch.test) in (False, None) else ():
                test.left_out = DEAD_BRANCH
            tests += found
        suite.statements = certain
        return sorted(tests, key=lambda test: test.node.start)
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
        if type(decorator) is tree.Name:  # As in `later = pytest.mark.skip(...)`.
            alias = program.names.definitions(module).get(decorator.id)
            decorator = alias.node if alias and alias.assignments == 1 else decorator
        name = last_name(decorator).lower()
        if name in ("skip", "expectedfailure"):
            return True
        if name in ("skipif", "skipunless", "xfail") and not option([decorator], "strict"):
            call = decorator if type(decorator) is tree.Call else None
            keywords = (
                [each.value for each in call.keywords if each.name == "condition"] if call else []
            )
            conditions = [*call.args, *keywords] if call else []
            condition = fixed_truth(conditions[0]) if conditions else True
            if condition is None:
                condition = constant(conditions[0], named_constant)
            if isinstance(condition, int) and bool(condition) != (name == "skipunless"):
                return True
    return False
