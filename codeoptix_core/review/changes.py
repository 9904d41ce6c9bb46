"""What changed between two versions: their findings, and their code."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from typing import Literal

from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.source import FileStatus


class Fate(StrEnum):
    NEW = "new"
    FIXED = "fixed"
    UNCHANGED = "unchanged"
    # Gone only because its behavior gave no score this time, or its file was not read as fully.
    NOT_RECHECKED = "not-rechecked"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()

    @property
    def is_current(self) -> bool:
        """Whether the finding lies in the later version."""
        return self in (Fate.NEW, Fate.UNCHANGED)


@dataclass(frozen=True, slots=True)
class FindingChange:
    fate: Fate
    finding: Finding  # As the later version has it, if it does.


def finding_changes(before: Evaluation, after: Evaluation) -> list[FindingChange]:
    """Match counted findings by fingerprint. They come by fate, and then worst first."""
    earlier, later = _fingerprints(before), _fingerprints(after)
    changes = [
        FindingChange(Fate.UNCHANGED if finding.fingerprint in earlier else Fate.NEW, finding)
        for result in after.results
        for finding in result.counted_findings
    ]
    scored = {result.behavior_name for result in after.results if result.score is not None}
    unread = _read_less(before, after)
    for result in before.results:
        for finding in result.counted_findings:
            if finding.fingerprint not in later:
                rechecked = result.behavior_name in scored and finding.path not in unread
                changes.append(
                    FindingChange(Fate.FIXED if rechecked else Fate.NOT_RECHECKED, finding)
                )
    return sorted(changes, key=lambda one: (list(Fate).index(one.fate), -one.finding.severity.rank))


@dataclass(frozen=True, slots=True)
class DiffLine:
    sign: Literal["+", "-", " "]
    number: int  # In the later version, unless the line was removed.
    text: str


def code_diff(before: str, after: str) -> Iterator[list[DiffLine]]:
    """Yield each stretch of changed lines, with a few unchanged ones around it."""
    old, new = _lines(before), _lines(after)
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes():
        stretch = []
        for kind, old_start, old_end, new_start, new_end in group:
            if kind != "equal":
                stretch += [DiffLine("-", n + 1, old[n]) for n in range(old_start, old_end)]
            sign: Literal["+", " "] = " " if kind == "equal" else "+"
            stretch += [DiffLine(sign, n + 1, new[n]) for n in range(new_start, new_end)]
        yield stretch


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _fingerprints(evaluation: Evaluation) -> set[str]:
    return {each.fingerprint for result in evaluation.results for each in result.counted_findings}


def _read_less(before: Evaluation, after: Evaluation) -> set[str]:
    statuses = {file.path: file.status for file in before.files}
    return {
        file.path
        for file in after.files
        if file.status not in (FileStatus.COMPLETE, statuses.get(file.path))
    }
