"""What each detector hands back."""

from dataclasses import dataclass, field

from codeoptix_core.model.severity import Confidence, Severity


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value that reads as a secret, before its file is taken into account.

    `start` and `end` are the byte offsets of the value as it is written.
    """

    start: int
    end: int
    value: str = field(repr=False)
    kind: str
    confidence: Confidence
    name: str = ""
    severity: Severity = Severity.HIGH
    # Shaped as a provider issues it, so likely to be live even in a test or a manual.
    is_issued: bool = False
    # False for what only may be a secret, which is hidden and is no finding.
    is_reported: bool = True
