"""Finds the tests in a file, as its test runner would."""

import re
from bisect import bisect_left
from dataclasses import replace

from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import Suite, TestCase, function_of
from codeoptix_core.behaviors.vacuous_tests.discovery.javascript import javascript_tests
from codeoptix_core.behaviors.vacuous_tests.discovery.python import python_tests
from codeoptix_core.languages import tree
from codeoptix_core.languages.fragments import UNSEEN
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import dotted_name, walk
from codeoptix_core.model.source import Role, SourceFile

_SIGNS_OF_TESTS = ("import pytest", "unittest", "\ndef test_", "vitest", "node:test", "describe(")
_ASSERTS = re.compile(rb"assert|expect|raises|should")
_SCRIPT = re.compile(r"test|spec|check|verif|smoke")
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
    may_be_script = file.role is Role.TEST and _is_named_as_script(file.path)
    return tests or (_script_of(module) if may_be_script else [])


def _is_named_as_script(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return bool(_SCRIPT.search(name)) and not _SUPPORT_FILE.search(path.lower())


def _script_of(module: Module) -> list[TestCase]:
    """Take a file's own statements as one test, if they assert."""
    declarations = tree.Import | tree.Function | tree.Class | tree.Assign
    if not _ASSERTS.search(module.source) or all(isinstance(n, declarations) for n in module.body):
        return []
    whole = Node(module.body[0].start, module.body[-1].end)
    title = module.path.rpartition("/")[2]
    return [TestCase(Suite(module), title, whole, function_of(module.body, whole), is_script=True)]


def headless_tests(module: Module, beside: list[TestCase]) -> list[TestCase]:
    """Return the parts of tests that a patch shows without their first line."""
    nodes = walk(module.body)
    heads = [node for node in nodes if type(node) is tree.Function and node.name == UNSEEN]
    starts = sorted(node.start for node in (*heads, *(test.node for test in beside)))
    owner = Definition(module, UNSEEN, tree.Class(0, 0, UNSEEN, [], [], []))
    suite = Suite(module, owner=owner if module.language == "python" else None)
    found = []
    for head in heads:
        # A statement that holds another test, or part of one, is left to that.
        own = [n for n in head.body if bisect_left(starts, n.start) == bisect_left(starts, n.end)]
        is_table = any(type(node) is tree.Call and dotted_name(node.func) == UNSEEN for node in own)
        if own and (is_table or _ASSERTS.search(module.source, own[0].start, own[-1].end)):
            function = replace(head, body=own)
            found.append(
                TestCase(suite, "A test", Node(own[0].start, own[-1].end), function, is_script=True)
            )
    return found
