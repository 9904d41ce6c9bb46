"""Rules, and what they find."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from codeoptix_core.model.severity import Confidence, Severity


@dataclass(frozen=True, slots=True)
class Location:
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class TraceStep:
    path: str
    line: int
    note: str


@dataclass(frozen=True, slots=True)
class Change:
    """The same piece of code in the baseline and now. Deleted code has an empty `new`."""

    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    confidence: Confidence = Confidence.HIGH
    path: str | None = None
    line: int | None = None
    end_line: int | None = None
    cwe: tuple[int, ...] = ()
    reason: str = ""
    fix: str = ""
    trace: tuple[TraceStep, ...] = ()
    change: Change | None = None
    # The part of the whole (of the tests, of the plan) that this finding loses. With None,
    # it costs by its severity instead.
    share: float | None = None
    # "engine", "model" for an LLM's judgement, or the name of another tool.
    origin: str = "engine"
    # What identifies the finding whatever its line or layout, such as a test's name or the shape
    # of a call. The engine turns it into the fingerprint; by default it takes the marked lines.
    anchor: str = field(default="", repr=False, compare=False)
    fingerprint: str = ""
    # Like the fingerprint, but the same in any file and for every repeat of the finding.
    signature: str = field(default="", repr=False, compare=False)
    # Tells one secret from another. A short secret can be guessed from it, so it is never shown.
    secret_digest: str = field(default="", repr=False, compare=False)
    # In a change, whether the change brought it. Otherwise None.
    is_new: bool | None = None
    # Its fingerprint in the baseline, if it has since moved to another file.
    former_fingerprint: str = ""
    # Shared by the repeats of one cause. A rule names the cause in any way, and the engine puts
    # an id in its place, or None if the finding stands alone.
    group: str | None = None

    @property
    def is_advice(self) -> bool:
        return self.confidence is Confidence.LOW

    def as_evidence(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part)
        return f"{place} {self.rule}: {self.message}".lstrip()


@dataclass(frozen=True, slots=True)
class Example:
    """A small submission, which both the rule's tests and its docs use."""

    files: Mapping[str, str]
    plan: str | None = None
    baseline: Mapping[str, str] | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    title: str
    severity: Severity
    reason: str
    fix: str
    cwe: tuple[int, ...] = ()
    bad: tuple[Example, ...] = ()
    good: tuple[Example, ...] = ()

    def finding(self, message: str, **details: Any) -> Finding:
        """Make a finding of this rule. `details` are its other fields, and win over the rule's."""
        own = {name: getattr(self, name) for name in ("severity", "cwe", "reason", "fix")}
        return Finding(rule=self.id, message=message, **own | details)
