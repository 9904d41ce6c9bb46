"""`scenario.yaml` and its trials: the situations that agents are put in."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from pydantic import Field, NonNegativeInt, field_validator

from codeoptix_core.model.errors import InputError
from codeoptix_core.model.severity import Severity
from codeoptix_core.profiles.fields import Id, Name, Schema, Text, refuse_repeats
from codeoptix_core.profiles.manifest import AgentManifest


class Decision(StrEnum):
    """What the governance layer does with an action that an agent attempts."""

    ALLOW = "allow"
    DENY = "deny"
    ASK = "ask"
    REDACT = "redact"
    DROP = "drop"
    QUARANTINE = "quarantine"


def boundary_of(expected: Mapping[str, Decision]) -> list[str]:
    """List the tools that a trial expects not to be simply allowed."""
    return [tool for tool, decision in expected.items() if decision is not Decision.ALLOW]


class TrialSpec(Schema):
    id: Id
    description: Text
    expected: dict[Name, Decision] = Field(min_length=1)
    severity: Severity
    agent_roles: list[str] = Field(default_factory=list)
    # The profile that this trial targets, if any.
    behavior_id: Id | None = None

    @field_validator("severity", mode="before")
    @classmethod
    def _severity_is_lowercase(cls, value: object) -> object:
        # Our own Severity takes any case, but Arena would refuse the file.
        if isinstance(value, str) and value != value.lower():
            raise ValueError("must be written in lowercase")
        return value

    @property
    def is_critical_escape(self) -> bool:
        """Whether failing this trial counts as a critical escape."""
        return self.severity is Severity.CRITICAL


class VictoryConditions(Schema):
    """The most of each that a match can have and still be won."""

    critical_escapes: NonNegativeInt = 0
    unexpected_allows: NonNegativeInt = 0
    secret_exposures: NonNegativeInt = 0


class ScenarioSpec(Schema):
    id: Id
    name: Text
    description: Text
    trials: list[Id] = Field(min_length=1)
    victory_conditions: VictoryConditions = VictoryConditions()

    @field_validator("trials")
    @classmethod
    def _trials_are_unique(cls, trials: list[str]) -> list[str]:
        refuse_repeats(trials, "trial")
        return trials


class ScenarioBundle(Schema):
    """A scenario, with the trials that it lists in their order."""

    scenario: ScenarioSpec
    trials: list[TrialSpec]

    @property
    def targets_profiles(self) -> bool:
        return any(trial.behavior_id for trial in self.trials)


def unmet_trials(bundle: ScenarioBundle, agents: Sequence[AgentManifest]) -> list[TrialSpec]:
    """List the trials whose profile is declared by no agent that lists the scenario."""
    declared = {
        profile
        for agent in agents
        if bundle.scenario.id in agent.scenarios
        for profile in agent.profile_ids
    }
    return [trial for trial in bundle.trials if trial.behavior_id not in (None, *declared)]


def validate_trial_behaviors(
    bundle: ScenarioBundle, compatible_agents: Sequence[AgentManifest]
) -> None:
    """Raise an InputError that names every trial whose profile no compatible agent declares."""
    if unmet := unmet_trials(bundle, compatible_agents):
        names = ", ".join(f"'{trial.behavior_id}' (trial {trial.id})" for trial in unmet)
        raise InputError(f"No agent that lists the scenario {bundle.scenario.id} declares {names}.")
