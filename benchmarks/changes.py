"""Commits that maintainers reviewed and merged, which a gate should nearly always let through."""

from pathlib import Path

from benchmarks.corpus import LIBRARIES, LIBRARY_SOURCES, Repo, write
from benchmarks.tools import Figures, Tool

_EACH = 8
_MOST_FILES = 10


def merged(tool: Tool, scratch: Path) -> Figures:
    verdicts = [
        _verdict(tool, commit, scratch / commit.commit)
        for library in LIBRARIES
        for commit in _with_edited_tests(library)
    ]
    return {"Blocked %": 100 * (1 - verdicts.count("passed") / len(verdicts))}


def _with_edited_tests(library: Repo) -> list[Repo]:
    """The latest small commits that edit both the code and tests that were there before."""
    chosen = []
    for commit in library.main_line():
        paths = [Path(path) for path in commit.edited("*.py")]
        has_tests = any(p.parts[0] == "tests" and p.name.startswith("test") for p in paths)
        has_code = any(p.parts[0] not in ("tests", "docs") for p in paths)
        if has_tests and has_code and len(paths) <= _MOST_FILES:
            chosen.append(commit)
        if len(chosen) == _EACH:
            break
    return chosen


def _verdict(tool: Tool, commit: Repo, scratch: Path) -> str:
    before = write(scratch / "before", commit.parent.files(LIBRARY_SOURCES))
    after = write(scratch / "after", commit.files(LIBRARY_SOURCES))
    return tool.report(after, "--baseline", str(before), "--new-only")["verdict"]
