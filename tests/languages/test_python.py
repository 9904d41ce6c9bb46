from pathlib import Path

import pytest

import codeoptix_core
from codeoptix_core.languages import lower
from tests.languages.oracle import difference
from tests.languages.spelling import spell

SNIPPETS = r'''
x = y = a.b.c(1, *rest, k=2, **more)[0][1:2, ::3][4,]
---
x: dict[str, list[int] | None] = {"a": 1, **b}; y: a.B[int].C; z: A[int] | B | None; n //= 2
---
(a), (b,), [c, *d], () = e, = f
---
x = [*a.b(), *c[1:], *d + e], {*a.b}, (*a.b, 1); f(*a.b or c, **a.b or c); g(1, *a.b())
---
x = *a.b(), *c.d; [(*_, e)] = f; g[*h]; g[*h[i]]; print("a", *b.c.d())
---
x = a + b * c - d ** -e ** f, a ^ b & c | d << e, a | b ^ c & d, -a ** b, ~a
---
x = a & b ^ c & d ^ e, (a ^ b) & c, a & (b ^ c), a + b ^ c & d << e, a ^ b ^ c & d & e | f
---
x = a and b or c and not d in e, a < b <= c, a is not b, a not in b, a if b else c if d else e
---
if (n := a if b else c) and (m := f(k := 1)): pass
---
x = lambda a, /, b=1, *c, d, e=2, **f: a if b else c; y = lambda *, k: (yield)
---
x = [a for a, b in c if d if e for f in g], {a: b async for a in c}, f(a for a in b)
---
x = 1_000, 0x1F, 0o7, 0b1, 1e3, 1., .5j, 00, True, None, ...
---
x = "a\n\x41\101\u00e9\N{BULLET}\d" 'é', b"\xff\u00e9", r"\\", rb'\'', """a"b""", "", r"a\\"
---
x = f"a{b!r:>{c}}{{d}}" "e" f"{f}", f"g", rf"\d{h}", f"\N{BULLET}{i}"
---
x = (a  # One. Two
     .b  # Three
     .c(  # Four
         d,  # Five
     ))
y = a \
    . b
---
type(m).a = x; type(m).a.b[0] = y; type[k] = z; match = print = type = 1; print(a, end="")
---
import a.b, c as d
from . import e
from ..f.g import (h as i, j)
from k import *
from __future__ import annotations
---
@a.b(1)
@c
async def f(self, a: int = 1, *b: str, c, **d: T) -> R:
    """Docstring."""
    global g
    x = await a.b() + await c ** 2
    async with a as (b, c), d: yield
    async for a in b: yield from c
    del a, b[0]
    return a, b
---
class A(B, c.D[E], *f, metaclass=M):
    x = 1
    def f(self): ...
---
if a: pass
elif b: raise C from d
else:
    if e: raise
while a:
    break
else:
    assert a, "b"
for a, b in c, d:
    continue
else:
    pass
---
try: a
except (B, C) as e: b
except D: c
except: d
else: e
finally: f
try: a
except* B as e: b
---
with (a as b, c): pass
with (a as b): pass
with (a): pass
with a if b else c as d, e or f as g: pass
---
match a, b:
    case 1 | -2 | "c" | None: pass
    case A.B as c if c: pass
    case [d, *e] | (d, e): pass
    case F(g, h=i) | {"j": g, **i}: pass
    case k, l: pass
    case (3): pass
    case 4 | _: pass
    case m: pass
---
def f():
    return (a +
  b)
'''
NEWER_SYNTAX = {
    "type Pair[T] = tuple[T, T]": ("[Assign([Pair], Subscript(tuple, Collection(tuple, [T, T])))]"),
    "def f[T: int, *Ts, **P](a: T): ...": (
        "[Function(f, [], [Parameter(a, annotation=T)], [Ellipsis])]"
    ),
    "class A[T = list[int], *Ts = *tuple[()]](B): ...": "[Class(A, [], [B], [Ellipsis])]",
    "def f[T = int](): ...": "[Function(f, [], [], [Ellipsis])]",
    "type A[T = int] = T": "[Assign([A], T)]",
    'x = f"{a["b"]} {f"{c}"}"': "[Assign([x], Template([Subscript(a, 'b'), ' ', Template([c])]))]",
    'x = t"a{b}"': "[Assign([x], Template(['a', b]))]",
    "try: a\nexcept B, C: d": "[Try([a], [Handler(Collection(tuple, [B, C]), -, [d])], [], [])]",
}


@pytest.mark.parametrize("text", SNIPPETS.split("---\n"))
def test_each_construct_is_lowered_as_ast_reads_it(text):
    assert difference(text) is None


def test_the_products_own_analysis_is_lowered_as_ast_reads_it():
    paths = sorted((Path(codeoptix_core.__file__).parent / "semantic").glob("*.py"))
    assert paths
    assert [found for path in paths if (found := difference(path.read_text("utf-8")))] == []


@pytest.mark.parametrize(("text", "spelt"), NEWER_SYNTAX.items())
def test_syntax_newer_than_the_interpreter_is_read(text, spelt):
    module = lower("app.py", text)
    assert (spell(module.body), module.error_line) == (spelt, None)


def test_comments_and_docstrings_are_listed_in_order():
    module = lower("app.py", '"""Doc."""\nx = "# text"  # Real.\n')
    assert [module.text(span) for span in module.comments] == ['"""Doc."""', "# Real."]


def test_a_syntax_error_is_located_and_the_rest_is_kept():
    module = lower("app.py", "a()\nb = = 1\nc()\n")
    assert module.error_line == 2
    assert spell(module.body[-1]) == "Call(c, [], [])"
