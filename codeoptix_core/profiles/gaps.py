"""What is claimed but not tested, in words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.profiles.match_review import MatchReview
from codeoptix_core.profiles.scenario import ScenarioBundle, boundary_of, unmet_trials

_AGENTS_NAMED = 6


@dataclass(frozen=True, slots=True)
class Gap:
    title: str
    subject: str  # The id of a profile, trial, agent, scenario or match.
    detail: str


_Found = Iterator[tuple[str, str]]


def find_gaps(coverage: Coverage) -> list[Gap]:
    return [
        Gap(title, subject, detail)
        for title, find in _FINDERS.items()
        for subject, detail in find(coverage)
    ]


def _unexercised_critical_trials(coverage: Coverage) -> _Found:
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
            yield key[1], " ".join(details)


def _undeclared_tools(coverage: Coverage) -> _Found:
    for agent in coverage.agents:
        if tools := agent.undeclared_tools:
            yield agent.manifest.id, f"{len(tools)} undeclared: {', '.join(tools)}."


def _unmet_trials(coverage: Coverage) -> _Found:
    agents = coverage.catalog.agents
    for bundle in coverage.scenarios.values() if agents else ():
        for trial in unmet_trials(bundle, agents):
            yield trial.id, f"Needs {trial.behavior_id}, in {bundle.scenario.id}."


def _scenarios_without_targets(coverage: Coverage) -> _Found:
    for name, bundle in coverage.scenarios.items():
        if not any(trial.behavior_id for trial in bundle.trials):
            yield name, "This scenario targets no profiles: none of its trials sets behavior_id."


def _untargeted_profiles(coverage: Coverage) -> _Found:
    declarers = defaultdict(list)
    for agent in coverage.agents:
        # With none of its scenarios at hand, nothing is known about what they target.
        if not coverage.scenarios.keys().isdisjoint(agent.manifest.scenarios):
            for name in agent.profiles.keys() - agent.targeted:
                declarers[name].append(agent.manifest.id)
    for name in sorted(declarers):
        yield name, f"Declared by {_names(declarers[name])}."


def _absent_scenarios(coverage: Coverage) -> _Found:
    listers = defaultdict(list)
    for agent in coverage.catalog.agents:
        for name in set(agent.scenarios) - coverage.scenarios.keys():
            listers[name].append(agent.id)
    for name in sorted(listers):
        yield name, f"Listed by {_names(listers[name])}. What it targets is unknown."


def _matches_with_other_rules(coverage: Coverage) -> _Found:
    for match in coverage.matches:
        bundle = coverage.scenarios.get(match.report.scenario_id)
        if bundle and (changed := _changed_rules(match, bundle)):
            yield match.report.match_id, f"Differs from its scenario in {', '.join(changed)}."


def _changed_rules(match: MatchReview, bundle: ScenarioBundle) -> list[str]:
    """A loss can also be turned into a win by editing the rules that its report carries."""
    specs = {trial.id: (trial.severity, trial.expected) for trial in bundle.trials}
    changed = {
        trial.trial_id
        for trial in match.report.trials
        if specs.get(trial.trial_id) not in (None, (trial.severity, trial.expected))
    }
    if match.report.victory_conditions != bundle.scenario.victory_conditions:
        changed.add("victory_conditions")
    return sorted(changed)


def _disagreeing_reports(coverage: Coverage) -> _Found:
    for match in coverage.matches:
        if disagreements := match.disagreements:
            yield match.report.match_id, disagreements[0]


def _names(agents: Sequence[str]) -> str:
    named = ", ".join(sorted(agents)[:_AGENTS_NAMED])
    others = len(agents) - _AGENTS_NAMED
    return f"{named} and {others:,} more" if others > 0 else named


# The gravest first.
_FINDERS: dict[str, Callable[[Coverage], _Found]] = {
    "Reports that disagree with their own events": _disagreeing_reports,
    "Matches played by other rules": _matches_with_other_rules,
    "Critical trials never exercised": _unexercised_critical_trials,
    "Tools used but absent from capabilities": _undeclared_tools,
    "Trials whose profile no compatible agent declares": _unmet_trials,
    "Scenarios that target no profiles": _scenarios_without_targets,
    "Profiles that no trial targets": _untargeted_profiles,
    "Scenarios that were not given": _absent_scenarios,
}
