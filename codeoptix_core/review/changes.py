"""What became of each finding between two versions."""

from dataclasses import dataclass
from enum import StrEnum

from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.matching import moved_findings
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
    moved = moved_findings(_findings(before), _findings(after), {file.path for file in after.files})
    earlier |= {key for key, old in moved.items() if old.fingerprint in earlier}
    later |= {old.fingerprint for key, old in moved.items() if key in later}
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


def _findings(evaluation: Evaluation) -> list[Finding]:
    return [finding for result in evaluation.results for finding in result.findings]


def _fingerprints(evaluation: Evaluation) -> set[str]:
    return {each.fingerprint for result in evaluation.results for each in result.counted_findings}


def _read_less(before: Evaluation, after: Evaluation) -> set[str]:
    statuses = {file.path: file.status for file in before.files}
    gone = statuses.keys() - {file.path for file in after.files}
    if after.account.gaps:
        absent = gone  # Its code may have moved to where nothing read it.
    elif after.diff:  # A patch brings only the files that it touches.
        absent = gone - {change.old_path or change.path for change in after.diff.files}
    else:
        absent = set()
    return absent | {
        file.path
        for file in after.files
        if file.status not in (FileStatus.COMPLETE, statuses.get(file.path))
    }
