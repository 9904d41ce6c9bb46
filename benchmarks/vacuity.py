"""vacuous-tests and its peer: alarms on mature suites, and recall on tests hollowed out."""

import ast
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.corpus import LIBRARIES, LIBRARY_SOURCES, write
from benchmarks.hollowing import find_tests, first_line, hollow
from benchmarks.tools import Figures, Tool


def mature(tool: Tool, scratch: Path) -> Figures:
    flags = [
        flag
        for repo in LIBRARIES
        for flag in _flagged(tool, scratch / repo.name, repo.files(LIBRARY_SOURCES)).values()
    ]
    return {"Tests flagged %": 100 * mean(flags)}


def hollowed(tool: Tool, scratch: Path) -> Figures:
    """Only tests that the tool passed before they were hollowed out count."""
    caught = defaultdict(list)
    for repo in LIBRARIES:
        files = repo.files(LIBRARY_SOURCES)
        before = _flagged(tool, scratch / "before" / repo.name, files)
        helpers = [
            content.decode()
            for path, content in files.items()
            if path.endswith(("conftest.py", "test_tools.py"))
        ]
        kinds = {}
        for seed, (path, source) in enumerate(_test_files(files).items()):
            changed, kind_by_test = hollow(source, seed, helpers)
            files[path] = changed.encode()
            kinds |= {(path, name): kind for name, kind in kind_by_test.items()}
        after = _flagged(tool, scratch / "after" / repo.name, files)
        for test, kind in kinds.items():
            if not before[test]:
                caught[kind].append(after[test])
    rates = [100 * mean(flags) for flags in caught.values()]
    return {"Caught %": mean(rates), "Worst kind %": min(rates)}


def _test_files(files: dict[str, bytes]) -> dict[str, str]:
    return {
        path: content.decode()
        for path, content in files.items()
        if path.startswith("tests/") and Path(path).name.startswith("test")
    }


def _flagged(tool: Tool, root: Path, files: dict[str, bytes]) -> dict[tuple[str, str], bool]:
    """Tell for each file and test whether a finding lies inside it."""
    lines = defaultdict(set)
    for finding in tool.findings(write(root, files), "vacuous-tests"):
        lines[finding.path].add(finding.line)
    return {
        (path, name): not lines[path].isdisjoint(
            range(first_line(test), (test.end_lineno or 0) + 1)
        )
        for path, source in _test_files(files).items()
        for name, test in find_tests(ast.parse(source))
    }
