"""The four layers between claiming a profile and having tested it.

One percentage would mislead: few scenarios target any profile, which is not the agents' fault.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from codeoptix_core.profiles.catalog import Catalog
from codeoptix_core.profiles.manifest import AgentManifest, BehaviorProfile
from codeoptix_core.profiles.match_review import (
    Standing,
    TrialReview,
    last_decisions,
    review_match,
)


class Pairing(NamedTuple):
    """One agent in one trial, which several matches may have run."""

    scenario: str
    agent: str
    trial: str


@dataclass(frozen=True, slots=True)
class ProfileCoverage:
    profile: BehaviorProfile
    targeted_by: tuple[Pairing, ...]
    exercised: bool
    failed: bool  # Whether one of those trials failed in its newest run.


@dataclass(frozen=True, slots=True)
class AgentCoverage:
    manifest: AgentManifest
    profiles: dict[str, ProfileCoverage]
    undeclared_tools: list[str]

    @property
    def targeted(self) -> list[str]:
        return [name for name, profile in self.profiles.items() if profile.targeted_by]


@dataclass(frozen=True, slots=True)
class Layer:
    name: str
    count: int
    total: int
    meaning: str  # What was counted, to follow "3 of 5".


class Coverage:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.scenarios = {bundle.scenario.id: bundle for bundle in catalog.scenarios}
        by_age = sorted(catalog.matches, key=lambda match: (match.timestamp, match.match_id))
        self.matches = [review_match(one, self.scenarios.get(one.scenario_id)) for one in by_age]
        # Each pairing's runs, oldest first.
        self.runs: dict[Pairing, list[TrialReview]] = {}
        self._tools_used: dict[str, set[str]] = defaultdict(set)
        for match in self.matches:
            for run in match.trials:
                trial = run.report
                pairing = Pairing(match.report.scenario_id, trial.agent_id, trial.trial_id)
                self.runs.setdefault(pairing, []).append(run)
                self._tools_used[trial.agent_id].update(last_decisions(trial))
        self.agents = [self._agent(manifest) for manifest in catalog.agents]

    def was_exercised(self, pairing: Pairing) -> bool:
        return any(run.exercised for run in self.runs.get(pairing, ()))

    @property
    def untouched(self) -> list[Pairing]:
        """The pairings that pass, though the agent has never touched the trial's boundary."""
        return [
            pairing
            for pairing, runs in self.runs.items()
            if runs[-1].standing is Standing.UNTOUCHED and not self.was_exercised(pairing)
        ]

    def layers(self, evaluated: Collection[tuple[str, str]] | None = None) -> list[Layer]:
        """`evaluated` holds each (agent, profile) with scored output. None omits that layer."""
        declared = {(agent.manifest.id, name) for agent in self.agents for name in agent.profiles}
        cells = len(self.agents) * len(profile_names(self.agents))
        adversarial = [
            pairing
            for pairing, runs in self.runs.items()
            if any(run.exercised is not None for run in runs)
        ]
        exercised = sum(map(self.was_exercised, adversarial))
        layers = [
            Layer("Declared", len(declared), cells, "agent × profile cells are in a manifest"),
            self._targeted(len(declared)),
            Layer("Exercised", exercised, len(adversarial), "adversarial trials met the boundary"),
        ]
        if evaluated is not None:
            scored = len(declared.intersection(evaluated))
            layers.append(
                Layer("Evaluated", scored, len(declared), "declared profiles have scored output")
            )
        return layers

    def _failed_last(self, pairing: Pairing) -> bool:
        return pairing in self.runs and not self.runs[pairing][-1].passed

    def _targeted(self, declared: int) -> Layer:
        count = sum(len(agent.targeted) for agent in self.agents)
        meaning = "declared profiles are named by a trial"
        if not any(bundle.targets_profiles for bundle in self.scenarios.values()):
            meaning = "profiles, since no scenario targets any"
        # With no scenario at hand, what is targeted is unknown rather than nothing.
        return Layer("Targeted", count, declared if self.scenarios else 0, meaning)

    def _agent(self, manifest: AgentManifest) -> AgentCoverage:
        targets = defaultdict(list)
        for name in dict.fromkeys(manifest.scenarios):
            for trial in self.scenarios[name].trials if name in self.scenarios else ():
                targets[trial.behavior_id].append(Pairing(name, manifest.id, trial.id))
        profiles = {
            profile.id: ProfileCoverage(
                profile,
                targeted_by=tuple(targets[profile.id]),
                exercised=any(map(self.was_exercised, targets[profile.id])),
                failed=any(map(self._failed_last, targets[profile.id])),
            )
            for profile in manifest.behaviors
        }
        undeclared = self._tools_used[manifest.id].difference(manifest.capabilities)
        return AgentCoverage(manifest, profiles, sorted(undeclared))


def profile_names(agents: Iterable[AgentCoverage]) -> list[str]:
    """List the profiles that any of the agents declares, the commonest first."""
    counts = Counter(name for agent in agents for name in agent.profiles)
    return sorted(counts, key=lambda name: (-counts[name], name))
