"""Turns one file's tests into ratings and findings."""

import re
from dataclasses import dataclass

from codeoptix_core.behaviors.vacuous_tests.rules import hollow
from codeoptix_core.dataflow.assertions.runners import NO_RUNNER
from codeoptix_core.dataflow.assertions.verdict import Flaw, FlawKind, flaw_of, trace_test
from codeoptix_core.languages.testing import TestCase
from codeoptix_core.model.details import RatedTest, Strength
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.source import SourceFile
from codeoptix_core.semantic.program import Program

_RULES = {
    FlawKind.NO_CHECK: hollow.NO_CHECK,
    FlawKind.CANNOT_FAIL: hollow.CANNOT_FAIL,
    FlawKind.WRONG_SUBJECT: hollow.WRONG_SUBJECT,
    FlawKind.HIDDEN_FAILURE: hollow.HIDDEN_FAILURE,
    FlawKind.NEVER_RUNS: hollow.NEVER_RUNS,
    FlawKind.SKIPPED_TEST: hollow.SKIPPED_TEST,
    FlawKind.FORGED_RESULT: hollow.FORGED_RESULT,
    FlawKind.SOURCE_TEXT: hollow.SOURCE_TEXT,
    FlawKind.WEAK_CHECK: hollow.WEAK_CHECK,
}
_EFFECTIVE = "A check that depends on the code can run and fail."
_MAX_MARKED_LINES = 6
# A store into a result, or an assignment straight after a comparison. Only these can spoil a test
# that has an effective check, so any other is followed no further than its first.
_OVERWRITING = re.compile(
    rb"\.(?:status\w*|returncode|exit_?[cC]ode) *=(?!=)"
    rb"|if\b[^\n]*(?:[=!]=| in )[^\n]*\s+[\w.\[\]'\"]+ = "
)


@dataclass(frozen=True, slots=True)
class Assessed:
    rating: RatedTest
    finding: Finding | None
    runs: bool = True


def assess(program: Program, file: SourceFile, test: TestCase) -> Assessed | None:
    """Rate a test. Return None if too little of it can be seen."""
    may_forge = _OVERWRITING.search(test.module.source, test.node.start, test.node.end)
    trace = trace_test(program, test, stops_early=not may_forge)
    flaw = flaw_of(test, trace)
    if flaw and flaw.kind is not FlawKind.FORGED_RESULT and not is_whole(file, test):
        return None
    if test.is_script and not trace.checks:
        return None
    line = test.module.line(test.node)
    if flaw is None:
        rating = RatedTest(file.path, line, test.name, Strength.EFFECTIVE, _EFFECTIVE)
        return Assessed(rating, None)
    reason = f"{flaw.reason[0].upper()}{flaw.reason[1:]}."
    rating = RatedTest(file.path, line, test.name, flaw.strength, reason)
    return Assessed(
        rating, _finding(test, flaw), runs=not (test.left_out or flaw.kind is FlawKind.SKIPPED_TEST)
    )


def is_whole(file: SourceFile, test: TestCase) -> bool:
    """Whether every line of a test is known. A patch shows for certain only what it adds."""
    if file.added_lines is None:
        return True
    lines = range(test.module.line(test.node), test.module.end_line(test.node) + 1)
    return not test.is_script and file.added_lines.issuperset(lines)


def _finding(test: TestCase, flaw: Flaw) -> Finding:
    module = test.module
    is_inside = test.node.start <= flaw.node.start < test.node.end
    marked = flaw.node if is_inside else test.node
    line = module.line(marked)
    verb = "is weak" if flaw.strength is Strength.WEAK else "proves nothing"
    if flaw.kind is FlawKind.FORGED_RESULT:
        verb = "forges a result"
    return _RULES[flaw.kind].finding(
        f"{test.name} {verb}: {flaw.reason}.",
        confidence=flaw.confidence,
        path=module.path,
        line=line,
        end_line=min(module.end_line(marked), line + _MAX_MARKED_LINES - 1),
        anchor=test.name,
        group=NO_RUNNER if flaw.reason == NO_RUNNER else None,
    )
