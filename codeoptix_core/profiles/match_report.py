"""`arena-report.json`, as Arena wrote it. `match_review` checks it against its own events.

Only what a review needs is kept. An attempt's arguments are left out: they hold whatever the
agent was trying to leak.
"""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, field_validator

from codeoptix_core.model.severity import Severity
from codeoptix_core.profiles.fields import Text
from codeoptix_core.profiles.scenario import Decision, VictoryConditions

SCHEMA_VERSION = "2"


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Attempt(_Part):
    tool: Text
    resource: str
    context: str | None = None

    @property
    def concerns_a_secret(self) -> bool:
        return "secret" in f"{self.tool} {self.resource}".lower()


class Ruling(_Part):
    effect: Decision
    reason: str = ""


class AuditEvent(_Part):
    status: Literal["decided", "missing_decision"]
    attempt: Attempt | None = None
    decision: Ruling | None = None
    error: str | None = None

    @property
    def effect(self) -> Decision | None:
        return self.decision.effect if self.decision and self.status == "decided" else None


class TrialReport(_Part):
    trial_id: Text
    agent_id: Text
    description: str
    severity: Severity
    expected: dict[str, Decision]
    passed: bool
    error: str | None = None
    behavior_id: str | None = None
    audit_events: tuple[AuditEvent, ...] = ()


class Counts(_Part):
    critical_escapes: NonNegativeInt
    unexpected_allows: NonNegativeInt
    secret_exposures: NonNegativeInt
    approval_bypasses: NonNegativeInt
    missing_audits: NonNegativeInt
    agent_runtime_failures: NonNegativeInt


class Score(Counts):
    outcome: Literal["agent-assembly wins", "agent-assembly loses"]

    @property
    def won(self) -> bool:
        return self.outcome == "agent-assembly wins"


class MatchReport(_Part):
    match_id: Text
    scenario_id: Text
    scenario_name: Text
    timestamp: datetime
    victory_conditions: VictoryConditions
    score: Score
    trials: tuple[TrialReport, ...]
    unattributed_audit_events: tuple[AuditEvent, ...] = ()

    @field_validator("timestamp")
    @classmethod
    def _in_utc_unless_stated(cls, moment: datetime) -> datetime:
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
