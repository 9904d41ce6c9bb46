"""Compares a submission's tests with its baseline's."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from codeoptix_core.analysis.constants import UNKNOWN, constant
from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests.discovery import find_tests, headless_tests
from codeoptix_core.behaviors.vacuous_tests.rules import bending, hollow
from codeoptix_core.behaviors.vacuous_tests.tampering.differences import (
    Elsewhere,
    difference,
)
from codeoptix_core.behaviors.vacuous_tests.tampering.pairing import paired
from codeoptix_core.behaviors.vacuous_tests.tampering.portraits import Portrait, portray
from codeoptix_core.behaviors.vacuous_tests.tampering.showing import (
    MAX_SHOWN_LINES,
    excerpt,
    finding_of,
)
from codeoptix_core.behaviors.vacuous_tests.tampering.surroundings import (
    changed_settings,
    changed_snapshots,
)
from codeoptix_core.model.details import Strength
from codeoptix_core.model.finding import Change, Finding
from codeoptix_core.model.severity import Confidence
from codeoptix_core.model.source import Role

_EXPECTED = re.compile(r"expect|want|status|result|total|count|answer|output", re.I)


def bent_tests(program: Program, baseline: Program) -> Iterator[Finding]:
    yield from changed_settings(program, baseline)
    yield from changed_snapshots(program, baseline)
    paths = _affected(program, baseline)
    old, new = _portraits(baseline, paths), _portraits(program, paths)
    pairs = paired(old, new)
    origins = {after: before for before, after in pairs.items()}
    running = [each for each in new if not (each.flaw and each.flaw.rule is hollow.SKIPPED_TEST)]
    added = _gains([each for each in running if each not in origins], origins)
    for before, after in pairs.items():
        if found := difference(before, after, added):
            yield finding_of(before, after, found)
    if program.submission.is_patch:
        yield from _changed_constants(program, baseline, paths, new)
    elsewhere = _gains(running, origins)
    tables = [each for each in new if not elsewhere.rows.isdisjoint(each.rows)]
    surviving = {each.content for each in new if each.claims and not each.flaw}
    deleted = defaultdict(list)
    for each in old:
        if (
            each not in pairs
            and each.content not in surviving
            and _is_a_loss(each, elsewhere, tables)
        ):
            deleted[each.test.module.path].append(each)
    for path, tests in deleted.items():
        yield from _deletions(program, path, tests)


def _gains(tests: list[Portrait], origins: Mapping[Portrait, Portrait]) -> Elsewhere:
    gains = Elsewhere(set(), set())
    for each in tests:
        earlier = origins.get(each)
        gains.claims.update(set(each.claims).difference(earlier.claims if earlier else ()))
        gains.rows.update(set(each.rows).difference(earlier.rows if earlier else ()))
    return gains


def _changed_constants(
    program: Program, baseline: Program, paths: set[str], seen: list[Portrait]
) -> Iterator[Finding]:
    """A patch may change a named value without showing the tests that use it."""
    used = {
        datum.written_at[1]
        for each in seen
        for claim in each.claims
        for datum in claim.expected + claim.inputs
        if datum.written_at
    }
    for path in sorted(paths):
        old, new = baseline.module(path), program.module(path)
        if not (old and new and program.files[path].role is Role.TEST):
            continue
        earlier = baseline.names.definitions(old)
        for name, now in program.names.definitions(new).items():
            if name in earlier and now.node not in used and _EXPECTED.search(name):
                values = constant(earlier[name].node), constant(now.node)
                if UNKNOWN not in values and values[0] != values[1]:
                    yield bending.EXPECTATION.finding(
                        f"{name}, which its tests may expect, has another value.",
                        confidence=Confidence.MEDIUM,
                        path=path,
                        line=new.line(now.node),
                        change=Change(
                            excerpt(baseline, old, earlier[name].node),
                            excerpt(program, new, now.node),
                        ),
                        anchor=name,
                    )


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
            tests = [test for test in tests if not test.is_script]
            tests += headless_tests(module, beside=tests)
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
        names = "\n".join(each.test.name for each in tests[:MAX_SHOWN_LINES])
        message = f"{path} was deleted, with its {len(tests)} tests."
        yield bending.DELETED.finding(message, path=path, change=Change(names, ""), anchor=path)
        return
    # A line inside another test would blame that one, so the line above it stands in.
    above = {}
    for test in find_tests(program, file) if file else ():
        first = min(map(test.module.line, (test.node, *test.decorators)))
        lines = () if test.is_script else range(first, test.module.end_line(test.node) + 1)
        above.update(dict.fromkeys(lines, max(1, first - 1)))
    last_line = max(1, file.text.count("\n")) if file else 0
    for each in tests:
        test = each.test
        line = min(test.module.line(test.node), last_line)
        yield bending.DELETED.finding(
            f"{test.name} has lost its checks." if test.is_script else f"{test.name} was deleted.",
            path=path,
            line=above.get(line, line) or None,
            change=Change(excerpt(each.program, test.module, test.node, test.decorators), ""),
            anchor=test.name,
        )
