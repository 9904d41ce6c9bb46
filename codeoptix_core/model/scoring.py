"""The formula behind every built-in score. It needs only the findings, so triage can redo it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from math import fsum, prod

from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import Severity

DEFAULT_THRESHOLD = 0.7
# "Excellent" means no issues, so the first finding leaves that band.
_BEST_WITH_FINDINGS = 0.89
# What one finding leaves of a score. Size plays no part, so padding rescues nothing.
_KEPT = {Severity.LOW: 0.97, Severity.MEDIUM: 0.9, Severity.HIGH: 0.72, Severity.CRITICAL: 0.5}


class Band(StrEnum):
    EXCELLENT = "excellent"
    GOOD = "good"
    FAIR = "fair"
    POOR = "poor"


BAND_FLOORS = {Band.EXCELLENT: 0.9, Band.GOOD: 0.7, Band.FAIR: 0.5, Band.POOR: 0.0}


def band_of(score: float) -> Band:
    return next(band for band, floor in BAND_FLOORS.items() if score >= floor)


def counted(findings: Iterable[Finding], strict_mode: bool = False) -> list[Finding]:
    return [finding for finding in findings if strict_mode or not finding.is_advice]


def score_of(findings: Sequence[Finding]) -> float:
    """Score counted findings: shares are subtracted, and the others multiply by severity."""
    if not findings:
        return 1.0
    lost = fsum(finding.share for finding in findings if finding.share is not None)
    severities = sorted(finding.severity for finding in findings if finding.share is None)
    slight = prod(_KEPT[each] for each in severities if each is Severity.LOW)
    # One small habit, repeated all through a large program, costs no more than one medium finding.
    kept = max(slight, _KEPT[Severity.MEDIUM])
    kept *= prod(_KEPT[each] for each in severities if each is not Severity.LOW)
    return round(_BEST_WITH_FINDINGS * max(0.0, 1 - lost) * kept, 4)


def passes(score: float, findings: Sequence[Finding], threshold: float, strict_mode: bool) -> bool:
    return score >= threshold and not (strict_mode and findings)


def worst_severity(findings: Iterable[Finding]) -> Severity:
    severities = (finding.severity for finding in findings)
    return max(severities, key=lambda severity: severity.rank, default=Severity.LOW)
