import symtable
from pathlib import Path

import pytest

from codeoptix_core.languages import lower, tree
from codeoptix_core.languages.walking import walk
from codeoptix_core.semantic import scopes as subject
from codeoptix_core.semantic.scopes import ScopeKind, Scopes
from tests.semantic.programs import program_of


def seen(path, text):
    """Return the value of the argument of `see(...)`, or `?`."""
    program = program_of({path: text})
    module = program.module(path)
    start = module.source.index(b"see(") + 4
    (name,) = (n for n in program.symbols.scopes(module).references if n.start == start)
    value = program.constants.value(module, name)
    return value if type(value) is int else "?"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = 1\ndef f(): see(x)", 1),
        ("x = 1\ndef f(x): see(x)", "?"),
        ("x = 1\ndef f(x=see(x)): ...", 1),
        ("x = 1\ndef f():\n  see(x)\n  for x in y: ...", "?"),
        ("def f():\n  x = 2\n  def g(): see(x)", 2),
        ("def f():\n  if a: x = 2\n  y = x\n  see(y)", 2),
        ("def f():\n  x = 2\n  def g():\n    nonlocal x\n    x = 3\n  see(x)", "?"),
        ("x = 1\ndef f():\n  global x\n  x = 2\nsee(x)", "?"),
        ("x = 1\ndef f():\n  x = 2\n  def g():\n    global x\n    see(x)", 1),
        ("x = 1\nclass A:\n  x = 2\n  def f(self): see(x)", 1),
        ("x = 1\nclass A:\n  x = 2\n  y = see(x)", 2),
        ("x = 1\n[x for x in y]\nsee(x)", 1),
        ("x = 1\n[see(x) for x in y]", "?"),
        ("x = 1\n[x for x in see(x)]", 1),
        ("def f():\n  [(x := 2) for _ in y]\n  see(x)", 2),
        ("x = y\ny = x\nsee(x)", "?"),
    ],
)
def test_python(text, expected):
    assert seen("a.py", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("const x = 1; { const x = 2 } see(x)", 1),
        ("const x = 1; if (a) { const x = 2; see(x) }", 2),
        ("const x = 1; function f() { { var x = 2 } see(x) }", 2),
        ("const x = 1; function f() { { let x = 2 } see(x) }", 1),
        ("let x = 1; function f() { x = 2 } see(x)", "?"),
        ("function f() { const g = () => { x = 3 }; let x = 2; see(x) }", "?"),
        ("const x = 1; for (const x of y) {} see(x)", 1),
        ("const x = 1; for (let x = 0; x < 9; x++) { see(x) }", "?"),
        ("const x = 1; try {} catch (x) {} see(x)", 1),
        ("const x = 1; function f({ a: [x] }) { see(x) }", "?"),
        ("const x = 1; function f() { see(x); function x() {} }", "?"),
        ("const x = 1; function f() { const a = { x() {} }; see(x) }", 1),
        ("const x = 1; class A { x = 2; y = see(x) }", 1),
    ],
)
def test_javascript(text, expected):
    assert seen("a.js", text) == expected


def test_each_function_has_the_locals_that_the_compiler_gives_it():
    text = Path(subject.__file__).read_text()
    module = lower("a.py", text)
    ours = {
        (node.name, module.line(node)): set(scope.bindings)
        for node, scope in Scopes(module).definitions.items()
        if scope.kind is ScopeKind.FUNCTION and node.name
        if not any(type(each) is tree.Comprehension for each in walk([node]))
    }
    tables = [symtable.symtable(text, "a.py", "exec")]
    for table in tables:
        tables += table.get_children()
    theirs = {
        (table.get_name(), table.get_lineno()): {
            s.get_name() for s in table.get_symbols() if s.is_local()
        }
        for table in tables
    }
    assert len(ours) > 5
    assert ours == {key: theirs[key] for key in ours}
