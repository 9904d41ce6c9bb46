"""Snapshots and other data files that were changed under the tests that read them."""

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import basename

from codeoptix_core.behaviors.vacuous_tests.rules import tampering
from codeoptix_core.behaviors.vacuous_tests.tampering.edits import Edit
from codeoptix_core.behaviors.vacuous_tests.tampering.mentions import mentions_of
from codeoptix_core.behaviors.vacuous_tests.tampering.scope import tests_in
from codeoptix_core.behaviors.vacuous_tests.tampering.showing import MAX_SHOWN_LINES, explained
from codeoptix_core.behaviors.vacuous_tests.tampering.subjects import Subjects
from codeoptix_core.model.finding import Change, Finding
from codeoptix_core.model.severity import Confidence
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

_LABELS = ("exports[", "// ", "# ")
_SNAPSHOT = re.compile(r"\.(snap|ambr|golden)$|(^|/)(__snapshots__|golden)/")
_DATA = re.compile(r"\.(jsonl?|ya?ml|[ct]sv|txt|xml|html|out|expected)$")
_DATA_FOLDER = re.compile(r"(^|/)(_*fixtures_*|test_?data)/")
_EXPECTED = re.compile(r"(?<![a-z])(expected|golden|approved|snapshots?|want(ed)?)(?![a-z])", re.I)
_TOKEN = re.compile(r"-?\w[\w.]*")


def changed_data(
    program: Program, baseline: Program, changed: set[str], subjects: Subjects
) -> Iterator[Finding]:
    for path in sorted(changed & program.files.keys() & baseline.files.keys()):
        old, new = baseline.files[path], program.files[path]
        if _SNAPSHOT.search(path):
            message = "A snapshot that tests compare with was rewritten."
            for finding, come in _rewritten(old, new, message):
                yield explained(finding, subjects.explain_snapshot(path, come))
        elif _DATA.search(path) and _has_other_values(old, new):
            is_expected = _EXPECTED.search(path)
            if not (is_expected or new.role is Role.TEST or _DATA_FOLDER.search(path)):
                continue
            readers = _readers(baseline, path)
            if readers or (is_expected and new.role is Role.TEST):
                for finding, _ in _rewritten(old, new, "Data that tests read was rewritten."):
                    yield explained(finding, _explanation(baseline, subjects, path, readers))


def _has_other_values(old: SourceFile, new: SourceFile) -> bool:
    """Another layout, and values that were only added, change nothing that was expected."""
    before, after = (Counter(_TOKEN.findall(each.text)) for each in (old, new))
    return bool(before - after and after - before)


def _rewritten(
    old: SourceFile, new: SourceFile, message: str
) -> Iterator[tuple[Finding, list[str]]]:
    """Yield a finding and the new lines, unless lines were only added, moved or indented."""
    before, after = ([line.strip() for line in each.text.split("\n")] for each in (old, new))
    gone, come = (
        [line for line in Counter(one) - Counter(other) if line and not line.startswith(_LABELS)]
        for one, other in ((before, after), (after, before))
    )
    if not (gone and come):
        return
    finding = tampering.EXPECTATION.finding(
        message,
        confidence=Confidence.MEDIUM,
        path=new.path,
        line=after.index(come[0]) + 1,
        change=Change(*("\n".join(lines[:MAX_SHOWN_LINES]) for lines in (gone, come))),
        anchor=new.path,
    )
    yield finding, come


def _readers(baseline: Program, path: str) -> set[str]:
    name = basename(path)
    tests = (file for file in baseline.files.values() if file.role is Role.TEST)
    return {file.path for file in tests if file.is_analysed and name in file.text}


def _explanation(baseline: Program, subjects: Subjects, path: str, readers: set[str]) -> list[Edit]:
    """Return the edits under the tests that name the file, or all if no test does."""
    name = basename(path)
    tests = [
        test
        for test in (tests_in(baseline, readers) if subjects.edits else ())
        if any(term.endswith(name) for term in mentions_of(baseline, test).terms)
    ]
    edits = (edit for test in tests for edit in subjects.changes_under(test))
    return [edit for edit in (edits if tests else subjects.edits) if edit.path != path]
