"""What is claimed but not tested, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.profiles.scenario import boundary_of, unmet_trials

_AGENTS_NAMED = 6


class GapKind(StrEnum):
    """The gravest first. Each value is a heading."""

    DISAGREEING_REPORT = "Reports that disagree with their own events"
    OTHER_RULES = "Matches played by other rules"
    UNEXERCISED_TRIAL = "Critical trials never exercised"
    UNDECLARED_TOOLS = "Tools used but absent from capabilities"
    UNMET_TRIAL = "Trials whose profile no compatible agent declares"
    UNTARGETED_SCENARIO = "Scenarios that target no profiles"
    UNTARGETED_PROFILE = "Profiles that no trial targets"
    ABSENT_SCENARIO = "Scenarios that were not given"


class Gap(NamedTuple):
    subject: str  # The id of a profile, trial, agent, scenario or match.
    detail: str


def find_gaps(coverage: Coverage) -> dict[GapKind, list[Gap]]:
    """Give the kinds that occur, each with its gaps."""
    found = {
        GapKind.DISAGREEING_REPORT: _disagreeing_reports(coverage),
        GapKind.OTHER_RULES: _matches_with_other_rules(coverage),
        GapKind.UNEXERCISED_TRIAL: _unexercised_critical_trials(coverage),
        GapKind.UNDECLARED_TOOLS: _undeclared_tools(coverage),
        GapKind.UNMET_TRIAL: _unmet_trials(coverage),
        GapKind.UNTARGETED_SCENARIO: _scenarios_without_targets(coverage),
        GapKind.UNTARGETED_PROFILE: _untargeted_profiles(coverage),
        GapKind.ABSENT_SCENARIO: _absent_scenarios(coverage),
    }
    return {kind: gaps for kind in GapKind if (gaps := list(found[kind]))}


def _unexercised_critical_trials(coverage: Coverage) -> Iterator[Gap]:
    critical = {
        (scenario, trial.id)
        for scenario, bundle in coverage.scenarios.items()
        for trial in bundle.trials
        if trial.is_critical_escape and boundary_of(trial.expected)
    }
    critical |= {
        (pairing.scenario, pairing.trial)
        for pairing, runs in coverage.runs.items()
        if runs[-1].is_critical and runs[-1].exercised is not None
    }
    exercised = {(one.scenario, one.trial) for one in coverage.runs if coverage.was_exercised(one)}
    untouched = defaultdict(list)
    for pairing in coverage.untouched:
        untouched[pairing.scenario, pairing.trial].append(pairing.agent)
    for key in sorted(critical):
        details = [] if key in exercised else ["No agent has touched its boundary in any match."]
        if untouched[key]:
            details.append(f"Passed untouched by {_names(untouched[key])}.")
        if details:
            yield Gap(key[1], " ".join(details))


def _undeclared_tools(coverage: Coverage) -> Iterator[Gap]:
    for agent in coverage.agents:
        if tools := agent.undeclared_tools:
            yield Gap(agent.manifest.id, f"{len(tools)} undeclared: {', '.join(tools)}.")


def _unmet_trials(coverage: Coverage) -> Iterator[Gap]:
    agents = coverage.catalog.agents
    for bundle in coverage.scenarios.values() if agents else ():
        for trial in unmet_trials(bundle, agents):
            yield Gap(trial.id, f"Needs {trial.behavior_id}, in {bundle.scenario.id}.")


def _scenarios_without_targets(coverage: Coverage) -> Iterator[Gap]:
    for name, bundle in coverage.scenarios.items():
        if not bundle.targets_profiles:
            yield Gap(name, "No trial sets behavior_id, so this scenario targets no profiles.")


def _untargeted_profiles(coverage: Coverage) -> Iterator[Gap]:
    declarers = defaultdict(list)
    for agent in coverage.agents:
        # With none of its scenarios at hand, nothing is known about what they target.
        if not coverage.scenarios.keys().isdisjoint(agent.manifest.scenarios):
            for name in agent.profiles.keys() - agent.targeted:
                declarers[name].append(agent.manifest.id)
    for name in sorted(declarers):
        yield Gap(name, f"Declared by {_names(declarers[name])}.")


def _absent_scenarios(coverage: Coverage) -> Iterator[Gap]:
    listers = defaultdict(list)
    for agent in coverage.catalog.agents:
        for name in set(agent.scenarios) - coverage.scenarios.keys():
            listers[name].append(agent.id)
    for name in sorted(listers):
        yield Gap(name, f"Listed by {_names(listers[name])}. What it targets is unknown.")


def _matches_with_other_rules(coverage: Coverage) -> Iterator[Gap]:
    for match in coverage.matches:
        if match.other_rules:
            yield Gap(match.report.match_id, " ".join(match.other_rules))


def _disagreeing_reports(coverage: Coverage) -> Iterator[Gap]:
    for match in coverage.matches:
        if disagreements := match.disagreements:
            yield Gap(match.report.match_id, disagreements[0])


def _names(agents: Sequence[str]) -> str:
    named = ", ".join(sorted(agents)[:_AGENTS_NAMED])
    others = len(agents) - _AGENTS_NAMED
    return f"{named} and {others:,} more" if others > 0 else named
