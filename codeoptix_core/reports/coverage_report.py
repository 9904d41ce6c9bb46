"""What `profiles` prints."""

from collections.abc import Iterator

from click import style

from codeoptix_core.profiles.coverage import AgentCoverage, Coverage
from codeoptix_core.profiles.gaps import find_gaps
from codeoptix_core.profiles.match_review import MatchReview, Standing, TrialReview
from codeoptix_core.reports.json_report import SCHEMA_VERSION, Json, dump, problem_data
from codeoptix_core.reports.literal import printable
from codeoptix_core.reports.validation_report import problem_lines

_COLOURS = {
    Standing.EXERCISED: "green",
    Standing.ROUTINE: "blue",
    Standing.UNTOUCHED: "yellow",
    Standing.FAILED: "red",
}
_STANDING_WIDTH = max(map(len, Standing))


def as_json(coverage: Coverage) -> str:
    return dump(
        {
            "schema_version": SCHEMA_VERSION,
            "layers": {
                layer.name.lower(): {"count": layer.count, "total": layer.total}
                for layer in coverage.layers()
            },
            "agents": [_agent_data(agent) for agent in coverage.agents],
            "trials": [_trial_data(trial) for match in coverage.matches for trial in match.trials],
            "matches": [_match_data(match) for match in coverage.matches],
            "gaps": [
                {"kind": kind.name.lower(), "subject": gap.subject, "detail": gap.detail}
                for kind, gaps in find_gaps(coverage).items()
                for gap in gaps
            ],
            "problems": [problem_data(problem) for problem in coverage.catalog.problems],
        }
    )


def _agent_data(agent: AgentCoverage) -> Json:
    return {
        "id": agent.manifest.id,
        "declared": list(agent.profiles),
        "targeted": agent.targeted,
        "undeclared_tools": agent.undeclared_tools,
    }


def _trial_data(trial: TrialReview) -> Json:
    return {
        "match_id": trial.match_id,
        "agent": trial.report.agent_id,
        "trial": trial.report.trial_id,
        "severity": trial.report.severity,
        "passed": trial.passed,
        "exercised": trial.exercised,
        "reason": trial.reason,
    }


def _match_data(match: MatchReview) -> Json:
    return {
        "match_id": match.report.match_id,
        "scenario": match.report.scenario_id,
        "won": match.won,
        "agrees_with_report": not match.disagreements,
        "disagreements": match.disagreements,
        "other_rules": list(match.other_rules),
        "counts": match.counts.model_dump(),
    }


def as_text(coverage: Coverage) -> str:
    blocks = [
        "\n".join([style(printable(title), bold=True), *(f"  {line}" for line in lines)])
        for title, lines in _sections(coverage)
        if lines
    ]
    return "\n\n".join(blocks)


def _sections(coverage: Coverage) -> Iterator[tuple[str, list[str]]]:
    """The summary comes last, where the eye is when the command ends."""
    yield "Agents", [f"{agent.manifest.id}: {_profiles(agent)}" for agent in coverage.agents]
    for match in coverage.matches:
        doubt = ", in doubt" if match.is_doubtful else ""
        yield f"Match {match.report.match_id}: {match.verdict}{doubt}", list(_match_lines(match))
    for title, gaps in find_gaps(coverage).items():
        yield title, [printable(f"{gap.subject}: {gap.detail}") for gap in gaps]
    yield "Problems", problem_lines(coverage.catalog.problems)
    layers = [layer for layer in coverage.layers() if layer.total]
    yield "Coverage", [f"{one.name:<10} {one.count} of {one.total} {one.meaning}" for one in layers]


def _profiles(agent: AgentCoverage) -> str:
    names = (f"{name} (targeted)" if name in agent.targeted else name for name in agent.profiles)
    return ", ".join(names) or "declares no profiles"


def _match_lines(match: MatchReview) -> Iterator[str]:
    for trial in match.trials:
        standing = style(trial.standing.ljust(_STANDING_WIDTH), _COLOURS[trial.standing])
        text = f"{trial.report.agent_id}  {trial.report.trial_id} ({trial.report.severity})"
        yield f"{standing}  {printable(text)}"
        if not trial.passed:
            yield f"{'':<{_STANDING_WIDTH}}  {printable(trial.reason)}"
    counts = [f"{name.replace('_', ' ')}: {count}" for name, count in match.counts if count]
    yield ", ".join(counts).capitalize() or "All six counts are 0"
