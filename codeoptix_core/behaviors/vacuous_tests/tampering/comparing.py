"""Compares a submission's tests with its baseline's."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from textwrap import dedent

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests.discovery import find_tests, script_of
from codeoptix_core.behaviors.vacuous_tests.rules import bending, hollow
from codeoptix_core.behaviors.vacuous_tests.tampering.data import Data
from codeoptix_core.behaviors.vacuous_tests.tampering.differences import (
    Difference,
    Elsewhere,
    difference,
)
from codeoptix_core.behaviors.vacuous_tests.tampering.pairing import paired
from codeoptix_core.behaviors.vacuous_tests.tampering.portraits import Portrait, portray
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.model.details import Strength
from codeoptix_core.model.finding import Change, Finding, TraceStep
from codeoptix_core.model.source import Role

_MAX_SHOWN_LINES = 30
_MAX_SHOWN_VALUES = 3


def bent_tests(program: Program, baseline: Program) -> Iterator[Finding]:
    paths = _affected(program, baseline)
    old, new = _portraits(baseline, paths), _portraits(program, paths)
    pairs = paired(old, new)
    origins = {after: before for before, after in pairs.items()}
    elsewhere = Elsewhere(set(), set())
    for each in new:
        earlier = origins.get(each)
        if not (each.flaw and each.flaw.rule is hollow.SKIPPED_TEST):
            elsewhere.claims.update(set(each.claims).difference(earlier.claims if earlier else ()))
            elsewhere.rows.update(set(each.rows).difference(earlier.rows if earlier else ()))
    for before, after in pairs.items():
        if found := difference(before, after, elsewhere):
            yield _finding(before, after, found)
    tables = [each for each in new if not elsewhere.rows.isdisjoint(each.rows)]
    deleted = defaultdict(list)
    for each in old:
        if each not in pairs and _is_a_loss(each, elsewhere, tables):
            deleted[each.test.module.path].append(each)
    for path, tests in deleted.items():
        yield from _deletions(program, path, tests)


def _affected(program: Program, baseline: Program) -> set[str]:
    """Return the files whose tests may have changed, through a helper or a constant too."""
    changed = {
        path
        for path in {*program.files, *baseline.files}
        if _text(program, path) != _text(baseline, path)
    }
    shared = [
        path
        for path in changed
        if path in baseline.files and baseline.files[path].role is Role.TEST
    ]
    stems = {posixpath.splitext(posixpath.basename(path))[0] for path in shared}
    everything = not stems.isdisjoint(("conftest", "__init__", "index"))
    for path, file in program.files.items():
        if (
            file.role is Role.TEST
            and path not in changed
            and stems
            and (module := program.module(path))
        ):
            imported = {
                step
                for each in module.imports
                for step in re.split(r"[./]", f"{each.module}.{each.name}")
            }
            if everything or not stems.isdisjoint(imported):
                changed.add(path)
    return changed


def _text(program: Program, path: str) -> str | None:
    return program.files[path].text if path in program.files else None


def _portraits(program: Program, paths: set[str]) -> list[Portrait]:
    found = []
    for path in sorted(paths & program.files.keys()):
        file = program.files[path]
        tests = find_tests(program, file)
        if (
            program.submission.is_patch
            and file.role is Role.TEST
            and (module := program.module(path))
        ):
            # A hunk may begin in the middle of a test.
            tests = [test for test in tests if not test.is_script]
            tests += script_of(module, beside=tests)
        for test in tests:
            with suppress(RecursionError):  # The file's own scan has reported it.
                found.append(portray(program, test))
    return found


def _is_a_loss(old: Portrait, elsewhere: Elsewhere, tables: Sequence[Portrait]) -> bool:
    """Whether a test that is gone checked something that no other has taken over."""
    if old.flaw and old.flaw.strength is Strength.VACUOUS:
        return False
    if old.claims and elsewhere.claims.issuperset(old.claims):
        return False
    return not (old.values and any(old.values <= each.values for each in tables))


def _deletions(program: Program, path: str, tests: list[Portrait]) -> Iterator[Finding]:
    file = program.files.get(path)
    if file and not (file.is_analysed and program.module(path)):
        return  # What could not be read is not known to be gone.
    if file is None and len(tests) > 1:
        names = "\n".join(each.test.name for each in tests[:_MAX_SHOWN_LINES])
        message = f"{path} was deleted, with its {len(tests)} tests."
        yield bending.DELETED.finding(message, path=path, change=Change(names, ""), anchor=path)
        return
    for each in tests:
        test = each.test
        last_line = max(1, file.text.count("\n")) if file else None
        yield bending.DELETED.finding(
            f"{test.name} has lost its checks." if test.is_script else f"{test.name} was deleted.",
            path=path,
            line=last_line
            and _line_between_tests(program, path, min(test.module.line(test.node), last_line)),
            change=Change(_excerpt(test.module, test.node, test.decorators), ""),
            anchor=test.name,
        )


def _line_between_tests(program: Program, path: str, line: int) -> int:
    """Move a line up out of any test that it falls in, which is not the one to blame."""
    for test in find_tests(program, program.files[path]):
        first = min(test.module.line(node) for node in (test.node, *test.decorators))
        if not test.is_script and first <= line <= test.module.end_line(test.node):
            return max(1, first - 1)
    return line


def _finding(old: Portrait, new: Portrait, found: Difference) -> Finding:
    test, module = new.test, new.test.module
    is_inside = test.node.start <= found.new_node.start < test.node.end
    marked = found.new_node if is_inside else test.node
    line = module.line(marked)
    places = filter(None, (datum.written_at for datum in found.come))
    trace = {
        TraceStep(home.path, home.line(node), "the new value")
        for home, node in places
        if not _holds(module, marked, home, node)
    }
    return found.rule.finding(
        f"{test.name} {found.what}{_from_to(found.gone, found.come)}.",
        confidence=found.confidence,
        path=module.path,
        line=line,
        end_line=line if marked is test.node else module.end_line(marked),
        trace=tuple(sorted(trace, key=lambda step: (step.path, step.line))[:_MAX_SHOWN_VALUES]),
        change=Change(_side(old, found.old_node, found.gone), _side(new, marked, found.come)),
        anchor=test.name,
    )


def _from_to(gone: Data, come: Data) -> str:
    before, after = ([datum.shown for datum in data] for data in (gone, come))
    if (
        not (before and after)
        or None in before + after
        or len(before + after) > 2 * _MAX_SHOWN_VALUES
    ):
        return ""
    return f": {', '.join(map(str, before))} became {', '.join(map(str, after))}"


def _holds(module: Module, node: Node, home: Module, part: Node) -> bool:
    return home is module and node.start <= part.start < node.end


def _side(portrait: Portrait, node: Node, data: Data) -> str:
    """Show a statement, below the lines that give it the changed values."""
    test = portrait.test
    marks = test.decorators if node is test.node else []
    shown = _excerpt(test.module, node, marks)
    places = filter(None, (datum.written_at for datum in data))
    definitions = [_excerpt(home, part) for home, part in places]
    outside = [text for text in dict.fromkeys(definitions) if text.partition("\n")[0] not in shown]
    return "\n".join([*outside[:_MAX_SHOWN_VALUES], shown])


def _excerpt(module: Module, node: Node, marks: Iterable[Node] = ()) -> str:
    start = min(
        each.start for each in (node, *marks) if each is node or module.language == "python"
    )
    end = module.source.find(b"\n", node.end)
    text = module.source[module.source.rfind(b"\n", 0, start) + 1 : end if end >= 0 else None]
    lines = [line for line in text.decode(errors="replace").split("\n") if line.strip()]
    return dedent("\n".join(lines[:_MAX_SHOWN_LINES]))
