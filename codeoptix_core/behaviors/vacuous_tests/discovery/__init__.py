"""Finds the tests in a file, as its test runner would."""

import re

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import Suite, TestCase, function_of
from codeoptix_core.behaviors.vacuous_tests.discovery.javascript import javascript_tests
from codeoptix_core.behaviors.vacuous_tests.discovery.python import python_tests
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.model.source import Role, SourceFile

_SIGNS_OF_TESTS = ("import pytest", "unittest", "\ndef test_", "vitest", "node:test", "describe(")
_SUPPORT_FILE = re.compile(r"conftest|helper|util|setup|fixture|support|__init__|mock")


def find_tests(program: Program, file: SourceFile) -> list[TestCase]:
    """Return a file's tests. They may stand beside the code, as they do in a one-file answer."""
    if file.role is not Role.TEST and not any(sign in file.text for sign in _SIGNS_OF_TESTS):
        return []
    module = program.module(file.path)
    if module is None:
        return []
    if module.language == "python":
        tests = python_tests(program, module, among_code=file.role is not Role.TEST)
    else:
        tests = javascript_tests(module)
    may_be_script = file.role is Role.TEST and not _SUPPORT_FILE.search(file.path.lower())
    return tests or (script_of(module) if may_be_script else [])


def script_of(module: Module, beside: list[TestCase] | None = None) -> list[TestCase]:
    """Take a file's own statements as one test, if they assert."""
    if not module.body or not re.search(rb"assert|expect", module.source):
        return []
    starts = [test.node.start for test in beside or ()]
    body = [node for node in module.body if not any(node.start <= at < node.end for at in starts)]
    if all(
        isinstance(node, tree.Import | tree.Function | tree.Class | tree.Assign) for node in body
    ):
        return []
    whole = Node(body[0].start, body[-1].end)
    title = module.path.rpartition("/")[2]
    return [TestCase(Suite(module), title, whole, function_of(body, whole), is_script=True)]
