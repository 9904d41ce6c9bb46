"""How bad a finding is, and apart from that, how sure we are of it."""

from enum import StrEnum
from typing import Self


class _Ranked(StrEnum):
    @property
    def rank(self) -> int:
        """Position from 0, least first. Sort by this: the strings do not sort by rank."""
        return list(type(self).__members__).index(self.name)

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.__members__.get(value.upper()) if isinstance(value, str) else None


class Severity(_Ranked):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"


class Confidence(_Ranked):
    """A low-confidence finding is advice: shown on request, and counted only in strict mode."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


# One scheme for every page, chart and report. The marks keep it readable without colour.
SEVERITY_COLOURS = {
    Severity.LOW: "#5b8fd6",
    Severity.MEDIUM: "#e0b022",
    Severity.HIGH: "#ec7a23",
    Severity.CRITICAL: "#d1304a",
}
SEVERITY_MARKS = {
    Severity.LOW: "○",
    Severity.MEDIUM: "■",
    Severity.HIGH: "▲",
    Severity.CRITICAL: "◆",
}
