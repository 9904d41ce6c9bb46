"""The agents, scenarios and matches that an upload or the store holds."""

from collections.abc import Iterable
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

    @property
    def is_empty(self) -> bool:
        return not (self.agents or self.scenarios or self.matches)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.level == "error"]


def in_order(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    distinct = dict.fromkeys(problems)
    return tuple(sorted(distinct, key=lambda problem: (problem.path, problem.line or 0)))
