from itertools import permutations

import pytest

from codeoptix_core.languages import lower
from codeoptix_core.languages.tree import Module
from codeoptix_core.semantic.symbols import Definition
from tests.semantic.programs import program_of

RUN = "def run(): ..."
RUN_JS = "function run() {}\n"


def meaning(program, path, name):
    symbol = program.symbols.resolve(program.module(path), lower(path, name).body[0])
    if isinstance(symbol, Definition):
        return f"{symbol.module.path}:{symbol.qualified_name}"
    return symbol.path if isinstance(symbol, Module) else symbol


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("", "open", "open"),
        ("import os.path", "os.path.join", "os.path.join"),
        ("import subprocess as sp", "sp.run", "subprocess.run"),
        ("from os import system as do", "do", "os.system"),
        ("import os\nshell = os.system", "shell", "os.system"),
        ("import os\nshell = os.system\nshell = print", "shell", "app.py:shell"),
        ("try: import yaml\nexcept ImportError: yaml = None", "yaml.load", "yaml.load"),
        ("def f():\n    import pickle as p", "p.loads", "pickle.loads"),
        ("def eval(): ...", "eval", "app.py:eval"),
        ("class A:\n    def f(self): ...\nclass B(A[int]): ...", "B.f", "app.py:A.f"),
        ("class A(B): ...\nclass B(A): ...", "A.f", None),
    ],
)
def test_a_name_in_one_file(text, name, expected):
    assert meaning(program_of({"app.py": text}), "app.py", name) == expected


@pytest.mark.parametrize(
    ("files", "name", "expected"),
    [
        ({"app.py": "import db", "db.py": RUN}, "db.run", "db.py:run"),
        ({"a/app.py": "from ..b.db import run", "b/db.py": RUN}, "run", "b/db.py:run"),
        ({"tests/t.py": "from shop import db", "src/shop/db.py": RUN}, "db", "src/shop/db.py"),
        ({"app.py": "from db import *", "db.py": RUN}, "run", "db.py:run"),
        (
            {"app.py": "import p", "p/__init__.py": "from .db import run", "p/db.py": RUN},
            "p.run",
            "p/db.py:run",
        ),
        ({"b/app.py": "import db", "a/db.py": RUN, "b/db.py": RUN}, "db", "b/db.py"),
        ({"app.py": "import json", "utils/json.py": RUN}, "json.run", "json.run"),
        ({"a.js": "const cp = require('node:child_process')"}, "cp.exec", "child_process.exec"),
        (
            {"a.js": "const db = require('./db')", "db.js": RUN_JS + "module.exports = {run}"},
            "db.run",
            "db.js:run",
        ),
        (
            {"a.ts": "import go from './db.js'", "db.ts": "export default " + RUN_JS},
            "go",
            "db.ts:run",
        ),
        (
            {
                "src/a/b.ts": "import {run} from '@/lib'",
                "src/lib/index.ts": "export * from './db'",
                "src/lib/db.ts": "export " + RUN_JS,
            },
            "run",
            "src/lib/db.ts:run",
        ),
    ],
)
def test_a_name_from_another_file(files, name, expected):
    assert meaning(program_of(files), next(iter(files)), name) == expected


def test_pasted_tests_see_the_code_without_importing_it():
    files = {"test_it.py": "", "code.py": RUN}
    assert meaning(program_of(files), "test_it.py", "run") == "run"
    assert meaning(program_of(files, shares_names=True), "test_it.py", "run") == "code.py:run"


def test_answers_in_a_cycle_do_not_depend_on_the_order_of_asking():
    files = {
        "a.py": "from b import *\nfrom d import *",
        "b.py": "from c import *",
        "c.py": "from a import *",
        "d.py": RUN,
    }
    for order in permutations(files):
        program = program_of(files)
        assert {meaning(program, path, "run") for path in order} == {"d.py:run"}


def test_files_that_all_import_each_other_are_each_searched_once():
    everything = "".join(f"from m{n} import *\n" for n in range(30))
    program = program_of({f"m{n}.py": everything for n in range(30)})
    assert meaning(program, "m0.py", "print") == "print"


@pytest.mark.parametrize("link", ["export * from './m{}'", "export {{ run }} from './m{}'"])
def test_re_exports_are_followed_deeper_than_the_stack(link):
    files = {f"m{n}.js": link.format(n + 1) + "\nexport * from './m0'" for n in range(1500)}
    files |= {"m1500.js": "export " + RUN_JS, "app.js": "import { run, gone } from './m0'"}
    if "*" in link:
        files |= {f"m{n}.js": "export * from './m0'\n" + link.format(n + 1) for n in range(1500)}
    program = program_of(files)
    assert meaning(program, "app.js", "run") == "m1500.js:run"
    assert meaning(program, "app.js", "gone") == "gone"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.js", "const a = { x: b.x }, b = { x: a.x }", "a.js:a.x"),
        ("a.py", "class a:\n    x = a.x", "a.py:a.x"),
        ("a.py", "class a(a.b):\n    x = 1", "a.py:a.x"),
    ],
)
def test_members_and_bases_that_go_in_circles_end(path, text, expected):
    assert meaning(program_of({path: text}), path, "a.x") == expected
