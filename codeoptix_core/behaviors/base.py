"""What every behavior is, built-in or custom."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from codeoptix_core.adapters.base import AgentOutput
from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Severity

__all__ = ["BehaviorResult", "BehaviorSpec", "Severity"]


@dataclass
class BehaviorResult:
    """A result with nothing to check has `applicable=False`, `passed=True` and a score of 1.

    One whose code could not be read has `applicable=False`, `passed=False` and a score of 0.
    """

    behavior_name: str
    passed: bool
    score: float
    evidence: list[str] = field(default_factory=list)
    severity: Severity = Severity.MEDIUM
    metadata: dict[str, Any] = field(default_factory=dict)
    applicable: bool = True
    findings: list[Finding] = field(default_factory=list)
    details: Details = field(default_factory=Details)

    def __post_init__(self) -> None:
        if not 0 <= self.score <= 1:
            raise ValueError(f"A score must be between 0 and 1, not {self.score}.")
        self.severity = Severity(self.severity)


class BehaviorSpec(ABC):
    """A check that scores an agent's work."""

    enabled_by_default = True
    reads_logs = False  # Whether it judges the agent's log, and so can do without code.

    def __init__(self, config: dict[str, Any] | None = None) -> None:
        self.config = dict(config or {})

    def get_name(self) -> str:
        """By default the class's name: `CodeStyleBehavior` is `code-style`."""
        stem = type(self).__name__.removesuffix("Behavior") or "custom"
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", stem).lower()

    def get_description(self) -> str:
        """By default the first line of the class's docstring."""
        return (type(self).__doc__ or "").strip().partition("\n")[0]

    def get_rules(self) -> tuple[Rule, ...]:
        return ()

    def is_enabled(self) -> bool:
        return bool(self.config.get("enabled", self.enabled_by_default))

    def get_severity(self) -> Severity:
        """The configured severity, which a failing result reports."""
        return Severity(self.config.get("severity") or Severity.MEDIUM)

    @abstractmethod
    def evaluate(
        self, agent_output: AgentOutput, context: dict[str, Any] | None = None
    ) -> BehaviorResult:
        """Score the work. `context` may hold `plan`, `requirements` and `api_spec`."""
