"""The agents, scenarios and matches that an upload or the store holds."""

from dataclasses import dataclass

from codeoptix_core.model.evaluation import Problem
from codeoptix_core.profiles.manifest import AgentManifest
from codeoptix_core.profiles.match_report import MatchReport
from codeoptix_core.profiles.scenario import ScenarioBundle


@dataclass(frozen=True, slots=True)
class Catalog:
    """Each id appears once. A file that could not be read is among the problems instead."""

    agents: tuple[AgentManifest, ...] = ()
    scenarios: tuple[ScenarioBundle, ...] = ()
    matches: tuple[MatchReport, ...] = ()
    problems: tuple[Problem, ...] = ()
