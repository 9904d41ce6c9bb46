"""Damages source code at random, and checks that the lowering always gives a sound tree.

Run `python -m tests.languages.fuzzing SECONDS FOLDER...` to do so to the files in some folders,
scoring each result too.
"""

import random
import re
import sys
import time
import traceback
from itertools import count
from pathlib import Path

from codeoptix_core.engine import evaluate
from codeoptix_core.languages import lower
from codeoptix_core.languages.walking import shape, walk
from codeoptix_core.model.errors import Unanalysable
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission

_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_STRAYS = [*"()[]{}\"'`\\:;,.*@#<>=/?é\t\n", '"""', "${", "=>", 'f"{', "/*", "\n" * 6, "\ud800"]


def damaged(text, chance):
    tokens = _TOKEN.findall(text)
    for _ in range(chance.randint(1, 8)):
        at, other = chance.randint(0, len(tokens)), chance.randint(0, len(tokens))
        borrowed = tokens[other : other + chance.choice([1, 1, 5])]
        new = chance.choice([[], [chance.choice(_STRAYS)], borrowed])
        tokens[at : at + chance.choice([0, 1, 1, 3, 20])] = new
    return "".join(tokens)


def check_lowering(path, text, is_fragment):
    try:
        module = lower(path, text, is_fragment=is_fragment)
    except Unanalysable:
        return
    assert module.source.count(b"\n") - text.count("\n") in (0, 1, 2)
    for node in walk(module.body):
        assert 0 <= node.start <= len(module.source)
    assert all(map(shape, module.body))


def check_scoring(path, text, is_fragment):
    added = frozenset(range(1, text.count("\n"), 2)) if is_fragment else None
    files = (
        SourceFile(path, text, added_lines=added),
        SourceFile(f"tests/test_a.test{Path(path).suffix}", text, Role.TEST, added_lines=added),
    )
    work = Submission("fuzzed", files, requirements=("Users can log in",), is_patch=is_fragment)
    results = evaluate(work).results
    assert not [each.details.summary for each in results if each.status is Status.ERROR]


def main(seconds, *folders):
    suffixes = {".py", ".js", ".jsx", ".ts", ".tsx"}
    paths = sorted(p for folder in folders for p in Path(folder).rglob("*") if p.suffix in suffixes)
    faults = set()
    for seed in count():
        if time.process_time() > float(seconds):
            break
        chance = random.Random(seed)
        path = chance.choice(paths)
        lines = path.read_text("utf-8", "replace").split("\n") if path.is_file() else []
        start = chance.choice([0, chance.randint(0, len(lines))])
        case = path.name, damaged("\n".join(lines[start : start + 80]), chance), seed % 3 == 0
        try:
            check_lowering(*case)
            check_scoring(*case)
        except Exception as error:
            fault = traceback.format_exception(error)[-2].strip()
            if (key := (fault, str(error)[-40:])) not in faults:
                faults.add(key)
                print(f"Seed {seed}, {path}: {error!r}\n{fault}")
    print(f"{len(faults)} faults in {seed} inputs")


if __name__ == "__main__":
    main(*sys.argv[1:])
