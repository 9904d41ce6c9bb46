import pytest

from codeoptix_core.languages import lower
from tests.languages.spelling import spell

# Each line of source, and below it its tree.
JAVASCRIPT = r"""
a?.b[c]?.(d, ...e)
    Call(Subscript(a.b, c), [d, Unary(*, e)], [])

new A.B(1)
    Call(A.B, [1], [])

x = a === b && !c || d
    Assign([x], Logical(or, [Logical(and, [Compare([a, b], [==]), Unary(not, c)]), d]))

x = a ?? b
    Assign([x], Logical(??, [a, b]))

x = a + b * c - d
    Assign([x], Binary([a, Binary([b, c], [*]), d], [+, -]))

x ||= 1; y += 2; z++
    Assign([x], Logical(or, [x, 1])), Assign([y], 2, op=+), Assign([z], 1, op=+)

x = `a${b}\n`; y = `c`; sql`d${e}`
    Assign([x], Template(['a', b, '\n'])), Assign([y], 'c'), Call(sql, [Template(['d', e])], [])

x = "\u00e9\x41\ud83d\ude00"; y = 0x1F + 1_0n + 017
    Assign([x], 'éA😀'), Assign([y], Binary([31, 10, 15], [+, +]))

x = /a+/gi
    Assign([x], Call(RegExp, ['a+', 'gi'], []))

x = [, a, ...b]; y = {a, b: 1, [c]: 2, ...d, e() {}}
    Assign([x], Collection(list, [None, a, Unary(*, b)])), Assign([y], Dictionary([Entry('a',
    a), Entry('b', 1), Entry(c, 2), Entry(-, d), Entry('e', Function(e, [], [], []))]))

const {a, b: c = 1, ...d} = e, f = () => 1
    Assign([Dictionary([Entry('a', a), Entry('b', Assign([c], 1)), Entry(-, d)])], e),
    Assign([f], Function(f, [], [], [Return(1)]))

async function f(a, {b}, c = 1, ...d) { await g(); }
    Function(f, [], [Parameter(a), Parameter(-, pattern=Dictionary([Entry('b', b)])),
    Parameter(c, default=1), Parameter(d, kind=*)], [Call(g, [], [], awaited=True)],
    is_async=True)

class A extends B { static x = 1; get y() {} #z() {} }
    Class(A, [], [B], [Assign([x], 1), Function(y, [property], [], []), Function(#z, [], [],
    [])])

if (a) b(); else if (c) d(); else e();
    If([Branch(a, [Call(b, [], [])]), Branch(c, [Call(d, [], [])])], [Call(e, [], [])])

for (const a of b) c();
    For(a, b, [Call(c, [], [])], [])

for (let i = 0; i < n; i++) a();
    Assign([i], 0), While(Compare([i, n], [<]), [Call(a, [], []), Assign([i], 1, op=+)], [])

do a(); while (b)
    While(True, [Call(a, [], []), If([Branch(Unary(not, b), [Jump(break)])], [])], [])

switch (a) { case 1: case 2: b(); case 3: c(); break; default: d(); }
    Match(a, [Case([1, 2], [], -, [Call(b, [], []), Call(c, [], [])]), Case([3], [], -, [Call(c,
    [], [])]), Case([], [], -, [Call(d, [], [])])])

try { a() } catch (e) { throw e } finally { b() }
    Try([Call(a, [], [])], [Handler(-, e, [Raise(e)])], [], [Call(b, [], [])])

import a, {b as c} from "node:d"; import * as e from "./f"; import "g"
    Import(d, default, a), Import(d, b, c), Import(./f, -, e), Import(g, -, -)

const a = require("a"), {b, c: d} = require("e"), f = require("g").h
    Import(a, -, a), Import(e, b, b), Import(e, c, d), Import(g, h, f)

export const a = 1; export default function b() {}
    Assign([a], 1), Assign([module.exports.a], a), Function(b, [], [], []),
    Assign([module.exports.default], b)

export {a as b}; export * from "./c"
    Assign([module.exports.b], a), Import(./c, *, *)

x = <div id="a" {...b}><C d={e} />text</div>
    Assign([x], Call(<div>, [Call(C, [], [Keyword(d, e)]), 'text'], [Keyword(id, 'a'),
    Keyword(-, b)]))
"""
TYPESCRIPT = """
const a: Array<string> | null = b as C; d!.e
    Assign([a], b, annotation=Binary([Subscript(Array, string), None], [|])), d.e

function f(a?: number, @Body() b: C): Promise<D> {}
    Function(f, [], [Parameter(a, default=None, annotation=Binary([number, None], [|])),
    Parameter(b, default=Call(Body, [], []), annotation=C)], [], returns=Subscript(Promise, D))

class A { constructor(private db: Db) {} @Get("/") list() {} }
    Class(A, [], [], [Function(constructor, [], [Parameter(db, annotation=Db)],
    [Assign([this.db], db, annotation=Db)]), Function(list, [Call(Get, ['/'], [])], [], [])])

interface A extends B { c: string; d(): void }
    Class(A, [], [B], [Assign([c], -, annotation=string), Function(d, [abstractmethod], [], [],
    returns=void)])

enum A { B, C = 1 }
    Class(A, [], [], [Assign([B], -), Assign([C], 1)])

declare const a: 1; const b = <C>d
    Assign([b], d)
"""


def cases(path, table):
    rows = (row.split("\n", 1) for row in table.strip().split("\n\n"))
    return [pytest.param(path, text, " ".join(tree.split()), id=text) for text, tree in rows]


@pytest.mark.parametrize(
    ("path", "text", "tree"),
    cases("a.js", JAVASCRIPT) + cases("a.tsx", JAVASCRIPT) + cases("a.ts", TYPESCRIPT),
)
def test_each_construct_is_lowered(path, text, tree):
    module = lower(path, text)
    assert (spell(module.body), module.error_line) == (f"[{tree}]", None)


def test_imports_are_listed_from_every_scope():
    module = lower("a.js", 'import a from "a"; function f() { require("b").c(); import("./d") }')
    assert [each.module for each in module.imports] == ["a", "b", "./d"]


def test_comments_are_told_from_text_that_looks_like_them():
    module = lower("a.js", '/* One. */ a("http://b", /[/*]/) // Two.')
    assert [module.text(span) for span in module.comments] == ["/* One. */", "// Two."]


def test_lines_are_counted_past_accents():
    module = lower("a.js", 'a("ééééééééé")\nb(\n)')
    assert [(module.line(n), module.end_line(n)) for n in module.body] == [(1, 1), (2, 3)]


def test_a_syntax_error_is_located_and_the_rest_is_kept():
    module = lower("a.js", "a();\nconst = = 1;\nc();\n")
    assert module.error_line == 2
    assert spell(module.body[-1]) == "Call(c, [], [])"
