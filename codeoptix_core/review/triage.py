"""What reviewers decide about findings, and the score that is left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from codeoptix_core.model.evaluation import Result, Status
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.scoring import passes, score_of, worst_severity
from codeoptix_core.model.severity import Confidence


class Decision(StrEnum):
    CONFIRMED = "confirmed"
    FALSE_POSITIVE = "false-positive"
    ACCEPTED_RISK = "accepted-risk"

    @property
    def dismisses(self) -> bool:
        return self is not Decision.CONFIRMED

    @property
    def label(self) -> str:
        return self.replace("-", " ")


@dataclass(frozen=True, slots=True)
class Triage:
    """The latest decision on one finding."""

    decision: Decision
    note: str = ""
    reviewer: str | None = None


def reviewed(result: Result, triage: Mapping[str, Triage]) -> Result:
    """Score a result again: dismissed findings go, and confirmed advice counts.

    `triage` is keyed by fingerprint.
    """
    standing = []
    for finding in result.findings:
        decided = triage.get(finding.fingerprint)
        if decided is None:
            standing.append(finding)
        elif not decided.decision.dismisses:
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
