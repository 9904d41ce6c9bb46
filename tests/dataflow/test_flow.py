import pytest

from codeoptix_core.dataflow.flow import Flow
from codeoptix_core.languages import lower, tree
from codeoptix_core.semantic.constants import UNKNOWN, evaluate

ANYTHING = frozenset([UNKNOWN])


class Possibilities(Flow):
    """A value is the set of constants that it may be."""

    def evaluate(self, node):
        if type(node) is tree.Assign:
            self.assign(node.targets[0], self.evaluate(node.value))
        if type(node) is tree.Name:
            return self.variables.get(node.id, ANYTHING)
        return frozenset([evaluate(self.module, node)])

    def assign(self, target, value):
        self.variables[target.id] = value

    def join(self, first, second):
        return first | second

    def constant(self, value):
        return next(iter(value)) if len(value) == 1 else UNKNOWN

    def element(self, iterable):
        return None if iterable == {()} else ANYTHING

    def caught(self, handler):
        return ANYTHING


def final_x(path, text):
    flow = Possibilities({"x": frozenset([0])})
    flow.module = lower(path, text)
    flow.run(flow.module.body)
    return flow.variables["x"] if flow.reachable else None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if a: x = 1", {0, 1}),
        ("if a: x = 1\nelif b: x = 2\nelse: x = 3", {1, 2, 3}),
        ("if 1 > 2: x = 1\nelif True: x = 2\nelse: x = 3", {2}),
        ("if a:\n x = 1\n return", {0}),
        ("if a: return\nelse: raise E", None),
        ("for a in b: x = 1", {0, 1}),
        ("for a in []: x = 1", {0}),
        ("y = 1\nfor a in b:\n x = y\n y = 2", {0, 1, 2}),
        ("for a in b:\n x = 1\n break\nelse: x = 2", {1, 2}),
        ("for a in b:\n x = 1\n if c: continue\n x = 2", {0, 1, 2}),
        ("while True:\n x = 1\n if a: break\n x = 2", {1}),
        ("while True: x = 1", None),
        ("try: x = 1\nexcept E: pass", {0, 1}),
        ("try: x = 1\nexcept E: x = 2\nelse: x = 3", {2, 3}),
        ("try: x = 1\nfinally: x = 2", {2}),
        ("try: return\nfinally: x = 2", None),
        ("with a:\n x = 1\n raise E", {0, 1}),
        ("match 2:\n case 1: x = 1\n case 2: x = 2\n case _: x = 3", {2}),
        ("match a:\n case 1: x = 1\n case _ if b: x = 2", {0, 1, 2}),
    ],
)
def test_what_a_python_variable_may_end_as(text, expected):
    assert final_x("a.py", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("switch (1) { case 1: x = 1; case 2: x = 2; break; default: x = 3 }", {2}),
        ("switch (a) { default: x = 3; break; case 1: x = 1; if (b) break; x = 2 }", {1, 2, 3}),
        ("do { x = 1 } while (a)", {1}),
        ("for (;;) { x = 1; if (a) break }", {1}),
    ],
)
def test_what_a_script_variable_may_end_as(text, expected):
    assert final_x("a.js", text) == expected
