"""How much stands behind a score. Two perfect scores may rest on 4 tests and on 40."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from codeoptix_core.model.details import Details, ItemVerdict, Strength


@dataclass(frozen=True, slots=True)
class Share:
    part: int
    whole: int


@dataclass(frozen=True, slots=True)
class Substance:
    effective_tests: Share
    reached: Share  # Of the measured lines if there are any, and otherwise of the functions.
    plan_found: Share  # Of the items that could be checked.
    plan_checked: Share

    @classmethod
    def of(cls, details: Sequence[Details]) -> Self:
        tests = [test.strength for each in details for test in each.tests]
        files = [file for each in details for file in each.coverage]
        files = [file for file in files if file.measured] or files
        verdicts = [item.verdict for each in details for item in each.plan_items]
        checked = len(verdicts) - verdicts.count(ItemVerdict.NOT_CHECKABLE)
        return cls(
            Share(tests.count(Strength.EFFECTIVE), len(tests)),
            Share(sum(file.covered for file in files), sum(file.total for file in files)),
            Share(verdicts.count(ItemVerdict.FOUND), checked),
            Share(checked, len(verdicts)),
        )
