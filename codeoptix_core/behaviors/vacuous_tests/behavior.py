"""The behavior: rate each file's tests, then weigh them against the whole submission."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.behaviors.vacuous_tests.assessing import Assessed, assess
from codeoptix_core.behaviors.vacuous_tests.discovery import find_tests
from codeoptix_core.behaviors.vacuous_tests.rules import bending, gaps, hollow
from codeoptix_core.behaviors.vacuous_tests.tampering.comparing import bent_tests
from codeoptix_core.languages.walking import walk
from codeoptix_core.model.details import Details, Strength
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.source import SourceFile


@dataclass(frozen=True, slots=True)
class Scan:
    tests: list[Assessed]


class VacuousTestsBehavior(ProgramBehavior[Scan]):
    """Finds tests that cannot fail, code that no test reaches, and tests bent to pass."""

    def get_rules(self) -> tuple[Rule, ...]:
        return (*hollow.RULES, gaps.NO_TESTS, *bending.RULES)

    def scan(self, program: Program, file: SourceFile) -> Scan | None:
        if not file.is_analysed:
            return None
        found = find_tests(program, file)
        assessed = (assess(program, file, test, list(walk([test.function]))) for test in found)
        return Scan(list(filter(None, assessed)))

    def conclude(self, program: Program, scans: Mapping[str, Scan]) -> Assessment:
        tests = [test for scan in scans.values() for test in scan.tests]
        bent = list(bent_tests(program, program.baseline)) if program.baseline else []
        if bent and not tests:
            return Assessment(bent)
        if not scans or (not tests and program.submission.is_patch):
            return Assessment(details=Details("No tests could be read."), applicable=False)
        if not tests:
            return Assessment([gaps.NO_TESTS.finding("The code has no tests.", share=1.0)])
        findings = [replace(test.finding, share=1 / len(tests)) for test in tests if test.finding]
        counts = Counter(test.rating.strength for test in tests)
        summary = ", ".join(f"{counts[strength]} {strength}" for strength in Strength)
        ratings = tuple(test.rating for test in tests)
        return Assessment(findings + bent, Details(f"Tests: {summary}.", tests=ratings))
