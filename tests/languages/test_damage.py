import random
import re

import pytest

from codeoptix_core.languages import lower, tree
from codeoptix_core.languages.walking import last_name, walk

PYTHON = '''\
"""Orders."""
import os
#
class Shop(Base):
    """Sells things.

    It's open late.
    """
    #
    def price(self, item, tax=0.2):
        """Add the tax."""
        #
        rates = {"a": [1, 2], 'b': (3, 4)}
        if item in rates and tax:
            #
            return f"{item}: {rates[item]}"
        #
        try:
            total = add(
                item,
                tax,
            )
            #
        except KeyError as error:
            #
            raise Missing(item) from error
#
def main():
    """Start."""
    for name in os.listdir("."):
        #
        print(name)
#
'''
SCRIPT = """\
import { a } from "./a";
#
/* Prices. */
export class Shop extends Base {
  price(item, tax = 0.2) {
    #
    const rates = { a: [1, 2], b: 'c' };
    if (item && /x+/.test(tax)) {
      #
      return `${item}: sold`;
    }
    #
  }
}
#
const main = async (names) => {
  switch (names) {
    case 1:
      #
      break;
  }
  #
  log(`done`, names);
};
#
"""
TYPES = "interface A {\n  b: string;\n}\n#\nenum C { D }\n#\ntype E<T> = { f: T[] };\n#\n"
ELEMENTS = 'function V() {\n  const v = <p id="a">Hi <b>{c}</b></p>;\n  #\n  return v;\n}\n#\n'
SAMPLES = {
    "a.py": PYTHON,
    "a.js": SCRIPT + ELEMENTS,
    "a.ts": TYPES + SCRIPT,
    "a.tsx": ELEMENTS + TYPES + SCRIPT,
}
TOKEN = re.compile(r'"""|\w+|/\*|\*/|[^\s#]')
INTRUDERS = ['"""', "'''", "`", "/*", *"\"'()[]{}<>:,=\\@$?", " class ", " def ", "${"]


def lines_of_calls(module, name):
    calls = (n for n in walk(module.body) if type(n) is tree.Call and last_name(n) == name)
    return {module.line_at(call.func.end) for call in calls}


def unread(module):
    return {line for first, last in module.unread_lines for line in range(first, last + 1)}


def damaged(text, chance):
    start, end = chance.choice(list(TOKEN.finditer(text))).span()
    new = chance.choice(
        ["", "", chance.choice(INTRUDERS), chance.choice(INTRUDERS) + text[start:end]]
    )
    return text[:start] + new + text[end:]


def swallowed(path, seed):
    text = damaged(SAMPLES[path], random.Random(seed)).replace("#", "planted(x);")
    module = lower(path, text)
    planted = {n for n, line in enumerate(text.split("\n"), 1) if line.strip() == "planted(x);"}
    commented = {n for c in module.comments for n in range(module.line(c), module.end_line(c) + 1)}
    # A comment that a later `*/` closes is a true one.
    missed = planted - lines_of_calls(module, "planted") - unread(module)
    return missed if path == "a.py" else missed - commented


@pytest.mark.parametrize("path", SAMPLES)
def test_a_call_in_a_damaged_file_is_read_or_counted_as_unread(path):
    assert {seed: lines for seed in range(300) if (lines := swallowed(path, seed))} == {}


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", 'def f():\n    """Open.\n    a = 1\n    run(a)\n', (2, 2)),
        ("a.py", 'def f():\n    """Open.\n    run(a)\ndef g():\n    """Shut it."""\n', (2, 2)),
        ("a.py", "'''Open, and\nit's long.\nimport a\nrun(a)\n", (1, 2)),
        ("a.js", "const a = `open;\nrun(a);\nconst b = `shut`;\n", (1, 1)),
        ("a.js", "let a;\n/* Open,\n * and long.\nrun(a);\n", (2, 3)),
        ("a.js", "let a;\nif (b(a) {\n  run(a);\n}\n", (2, 2)),
        ("a.ts", "interface A { b(): C }\nlet d = (1;\nrun(a);\n", (2, 2)),
        ("a.py", "import a\ndef f(:\n    run(a)\n", (2, 2)),
        ("a.vue", "<p>\n</p>\n<script>\nlet a = (1;\nrun(a);\n</script>\n", (4, 4)),
    ],
)
def test_code_after_an_error_is_read_and_only_the_error_is_not(path, text, expected):
    module = lower(path, text)
    assert lines_of_calls(module, "run") == {text[: text.index("run(")].count("\n") + 1}
    assert module.unread_lines == (expected,)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.tsx", "const a = <p>Q&A & more {b & c}</p>"),
        ("a.tsx", "const a = <p>this && that</p>"),
        ("a.jsx", 'const a = <a href="/b?c=1&d=2&family=e">R&D</a>'),
        ("a.tsx", "const a = <p>\n  Terms &\n  conditions &#x; &copy\n</p>"),
        ("a.tsx", 'const a = <a in="b" class=\'c\' href="&">&</a>'),
        ("a.ts", "interface Box<out T, in U, in out V = 1> { a: T }"),
        ("a.ts", "interface Box<\n  /** A. */\n  out T,\n  in U\n> { a: T }"),
        ("a.ts", "export type * from './a'\nexport type * as b from './b'"),
        ("a.ts", "import defer * as a from './a'"),
        ("a.ts", "export { a } from './a.json' with { type: 'json' }"),
        ("a.ts", "let a: import('./a').B<string>[]"),
        ("a.ts", "const a = await load<typeof import('./a')>('./a')"),
        ("a.ts", "interface A {\n  <B>(b: B): C\n  <D, E>(d: D): E\n}"),
        ("a.ts", "interface A<out B> {}\nconst c = () =>\n  <D>(d: D) =>\n  e(d)"),
        ("a.ts", "let as = b"),
        ("a.ts", "export default function (): { a: 1 };"),
        ("a.ts", "type A = `\\0${B}`"),
        ("a.ts", "const a = sql<{ b: string }[]>`select 1`"),
        ("a.ts", "class A { static accessor b = 1\n override accessor c = 2 }"),
        ("a.ts", "abstract class A { abstract override readonly b: 1; declare readonly c: 2 }"),
        ("a.ts", "interface A { abstract: boolean; accessor?: string; using: 1 }"),
        ("a.ts", "for (await using a of b) {}\nfor (using c of d) {}\nawait using e = f()"),
        ("a.ts", "function a<const T extends readonly 1[]>(b: T): asserts b is T {}"),
        ("a.ts", "type A<T> = T extends [infer B extends string] ? B : never"),
        ("a.ts", "declare module 'a';\ndeclare global { var b: 1 }\nexport as namespace C"),
        ("a.ts", "const a = { b: 1 } as const satisfies C; const d = e<string>;"),
        ("a.ts", "type A = [b?: string, ...c: number[]]; let d: abstract new () => E"),
        ("a.js", "// @flow\nfunction a(b: string): number { return 1 }"),
        ("a.js", "import a from './a.json' assert { type: 'json' }"),
        ("a.js", "const a = /[\\p{L}--[a-z]]/v; class B { static { #c in d } }"),
        ("a.py", "def a[T = int, *U = *tuple[int], **P = [int]](b: T): ..."),
        ("a.py", "type A[T: (int, str) = int] = list[T]"),
        ("a.py", "a = t'{b!r:>{c}}' + f'{d['e']}' + f'{f = }' + rf'\\{g}'"),
        ("a.py", "try: a\nexcept B, C, D: pass"),
        ("a.py", "try: a\nexcept* (B, C) as d: pass"),
        ("a.py", "def a(*b: *C): return *b, d[*b]"),
        ("a.py", "with (a as b, c as d,): pass"),
        ("a.py", "a = [*b for b in c]; d = {**e for e in f}"),
        ("a.py", "lazy import a\nlazy from b import c"),
        ("a.py", "match a:\n    case {'b': -1 | 2+3j, **c} if c: pass\n    case [*_]: pass"),
        ("a.py", "print(a, file=b); exec = type = match = 1; print >> c"),
        ("a.py", "a = f'{b:=^10}{c:{d}.{e}f}{{}}'"),
    ],
)
def test_valid_code_is_all_read(path, text):
    module = lower(path, f"{text}\nrun(a)\n")
    assert (module.error_line, module.unread_lines) == (None, ())
    assert lines_of_calls(module, "run") == {text.count("\n") + 2}


def test_respelling_leaves_strings_as_written():
    module = lower("a.tsx", 'const a = <p>Q&A {get("/b?c=1&d=2")}</p>')
    assert "/b?c=1&d=2" in [node.value for node in walk(module.body) if type(node) is tree.Const]
