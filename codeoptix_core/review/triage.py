"""What reviewers decide about findings, and the score that is left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from codeoptix_core.model.evaluation import Result, Status
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.scoring import passes, score_of, worst_severity
from codeoptix_core.model.severity import Confidence


class Triage(StrEnum):
    OPEN = "open"
    CONFIRMED = "confirmed"
    FALSE_POSITIVE = "false-positive"
    ACCEPTED_RISK = "accepted-risk"

    @property
    def dismisses(self) -> bool:
        return self in (Triage.FALSE_POSITIVE, Triage.ACCEPTED_RISK)

    @property
    def label(self) -> str:
        return self.replace("-", " ")


class Outcome(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    SENT_BACK = "sent-back"

    @property
    def label(self) -> str:
        return self.replace("-", " ")


@dataclass(frozen=True, slots=True)
class Decision:
    """A reviewer's word on a finding. Revision 0 means that nobody has given one."""

    state: Triage = Triage.OPEN
    note: str = ""
    reviewer: str = ""
    decided_at: datetime | None = None
    revision: int = 0


@dataclass(frozen=True, slots=True)
class Approval:
    """A reviewer's word on a whole submission. Revision 0 means that nobody has given one."""

    state: Outcome = Outcome.PENDING
    note: str = ""
    reviewer: str = ""
    decided_at: datetime | None = None
    revision: int = 0
    unread: str = ""  # What had not been read, if the work was approved all the same.


def reviewed(result: Result, triage: Mapping[str, Decision]) -> Result:
    """Score a result again: dismissed findings go, and confirmed advice counts.

    `triage` is keyed by fingerprint.
    """
    standing = []
    for finding in result.findings:
        state = triage.get(finding.fingerprint, Decision()).state
        if state is Triage.OPEN:
            standing.append(finding)
        elif not state.dismisses:
            standing.append(replace(finding, confidence=Confidence.HIGH))
    return rescored(result, standing)


def rescored(result: Result, findings: Sequence[Finding]) -> Result:
    """Give the result as it would be with only these findings."""
    changed = replace(result, findings=tuple(findings))
    counted = changed.counted_findings
    if result.score is None or counted == result.counted_findings:
        return changed
    if counted and not result.scored_by_findings:
        return changed  # The behavior has its own formula, so its score stands while any is left.
    score = score_of(counted)
    passed = passes(score, counted, result.threshold, result.strict_mode)
    status = Status.PASSED if passed else Status.FAILED
    return replace(changed, score=score, status=status, severity=worst_severity(counted))
