"""Reads manifests, scenarios and match reports, and lists every problem in and between them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Generic, Literal

from codeoptix_core.formats.schema import Model, check, did_you_mean, problem_at
from codeoptix_core.formats.yaml_document import Document, DocumentError, read_document
from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.profiles.catalog import Catalog, in_order
from codeoptix_core.profiles.layout import SCENARIO_NAMES, keys_of
from codeoptix_core.profiles.manifest import AgentManifest
from codeoptix_core.profiles.masking import masked
from codeoptix_core.profiles.match_report import SCHEMA_VERSION, MatchReport
from codeoptix_core.profiles.match_review import review_match
from codeoptix_core.profiles.scenario import ScenarioBundle, ScenarioSpec, TrialSpec, unmet_trials

_ROLES = (Role.MANIFEST, Role.SCENARIO, Role.MATCH_REPORT)


def validate_files(files: Iterable[SourceFile]) -> list[Problem]:
    """Check one submission's manifest, with any scenario that it brings along."""
    own = [file for file in files if file.role in (Role.MANIFEST, Role.SCENARIO)]
    # Another agent, not seen here, may declare a profile that a trial needs.
    return list(_Reader(own, all_agents=False).catalog().problems)


def read_catalog(files: Iterable[SourceFile]) -> Catalog:
    """Read the files that have one of Arena's roles. The result has its secrets masked."""
    own = [file for file in files if file.role in _ROLES]
    return masked(_Reader(own, all_agents=True).catalog(), own)


def read_for_storing(files: Iterable[SourceFile]) -> Catalog:
    """Like `read_catalog`, but its errors are only those that kept something from being read.

    The Profiles page checks the rest, against all that is stored and not this upload alone.
    """
    own = [file for file in files if file.role in _ROLES]
    return masked(_Reader(own, all_agents=False, checks_matches=False).catalog(), own)


@dataclass(frozen=True, slots=True)
class _Read(Generic[Model]):
    """A file, as far as it could be read."""

    path: PurePosixPath
    document: Document | None
    model: Model | None

    @property
    def id(self) -> str:
        """The id that the file gives, even if it is faulty. Failing that, its name."""
        data = self.document.data if self.document else None
        return str(data.get("id", self.path.stem) if isinstance(data, dict) else self.path.stem)


class _Reader:
    def __init__(
        self, files: list[SourceFile], all_agents: bool, checks_matches: bool = True
    ) -> None:
        self._checks_matches = checks_matches
        self._problems: list[Problem] = []
        self._files = sorted(files, key=lambda file: file.path)
        self._manifests = [self._read(file, AgentManifest) for file in self._with(Role.MANIFEST)]
        self._agents = [manifest.model for manifest in self._manifests if manifest.model]
        self._knows_every_agent = all_agents and len(self._agents) == len(self._manifests)

    def catalog(self) -> Catalog:
        scenarios = self._scenarios()
        self._check_listed_scenarios(scenarios)
        matches = self._matches()
        agents = {agent.id: agent for agent in reversed(self._agents)}
        return Catalog(
            tuple(agents[name] for name in sorted(agents)),
            tuple(bundle for bundle in scenarios.values() if bundle),
            tuple(matches),
            in_order(self._problems),
        )

    def _with(self, role: Role) -> list[SourceFile]:
        return [file for file in self._files if file.role is role]

    def _open(self, file: SourceFile) -> Document | None:
        try:
            if file.status is FileStatus.SKIPPED:
                raise DocumentError(file.path, None, f"The file was not read: {file.reason}.")
            return read_document(file.path, file.text)
        except DocumentError as error:
            self._problems.append(Problem(file.path, error.line, None, "error", error.reason))
            return None

    def _read(self, file: SourceFile, schema: type[Model]) -> _Read[Model]:
        document = self._open(file)
        model, problems = check(document, schema) if document else (None, [])
        self._problems += problems
        return _Read(PurePosixPath(file.path), document, model)

    def _scenarios(self) -> dict[str, ScenarioBundle | None]:
        """Give each scenario by its id, with None for one that is faulty."""
        files = self._with(Role.SCENARIO)
        scenarios = [self._read(file, ScenarioSpec) for file in files if _is_scenario(file)]
        trials = [self._read(file, TrialSpec) for file in files if not _is_scenario(file)]
        bundles = {}
        for name, scenario in self._by_id(scenarios, "scenario").items():
            # Trials that were uploaded as loose files lie beside their scenario.
            folders = (scenario.path.parent / "trials", scenario.path.parent)
            own = self._by_id([trial for trial in trials if trial.path.parent in folders], "trial")
            bundles[name] = self._bundle(scenario, own)
        return bundles

    def _by_id(self, files: list[_Read[Model]], kind: str) -> dict[str, _Read[Model]]:
        found: dict[str, _Read[Model]] = {}
        for file in files:
            first = found.setdefault(file.id, file)
            if first is not file and file.model and file.document:
                message = f"Duplicate {kind} id: '{file.id}' is in {first.path} too."
                self._problems.append(problem_at(file.document, ["id"], message))
        return found

    def _bundle(
        self, scenario: _Read[ScenarioSpec], trials: dict[str, _Read[TrialSpec]]
    ) -> ScenarioBundle | None:
        if not (scenario.model and scenario.document):
            return None
        listed = scenario.model.trials
        unlisted = [name for name in trials if name not in listed]
        for index, name in enumerate(listed):
            if name not in trials:
                message = f"No file in trials/ has the id '{name}'.{did_you_mean(name, unlisted)}"
                self._problems.append(problem_at(scenario.document, ["trials", index], message))
        for name in unlisted:
            if document := trials[name].model and trials[name].document:
                message = f"The scenario does not list the trial '{name}', so it never runs."
                self._problems.append(problem_at(document, ["id"], message, "warning"))
        specs = [spec for name in listed if name in trials and (spec := trials[name].model)]
        bundle = ScenarioBundle(scenario=scenario.model, trials=specs)
        for spec in unmet_trials(bundle, self._agents):
            if document := trials[spec.id].document:
                self._problems.append(self._unmet(document, str(spec.behavior_id), scenario.id))
        return bundle

    def _unmet(self, trial: Document, profile: str, scenario: str) -> Problem:
        if not self._agents:
            message = f"No valid agent was given, so the profile '{profile}' cannot be checked."
            return problem_at(trial, ["behavior_id"], message, "warning")
        compatible = (agent for agent in self._agents if scenario in agent.scenarios)
        hint = did_you_mean(profile, {name for agent in compatible for name in agent.profile_ids})
        message = f"No agent that lists {scenario} declares the profile '{profile}'.{hint}"
        level: Literal["error", "warning"] = "error" if self._knows_every_agent else "warning"
        return problem_at(trial, ["behavior_id"], message, level)

    def _check_listed_scenarios(self, scenarios: dict[str, ScenarioBundle | None]) -> None:
        for manifest in self._manifests:
            if not (scenarios and manifest.model and manifest.document):
                continue
            for index, name in enumerate(manifest.model.scenarios):
                if name not in scenarios:
                    message = f"The scenario '{name}' was not given.{did_you_mean(name, scenarios)}"
                    keys: list[str | int] = ["scenarios", index]
                    self._problems.append(problem_at(manifest.document, keys, message, "warning"))

    def _matches(self) -> list[MatchReport]:
        """Count each match once, since `latest.json` wraps a copy of one."""
        found: dict[str, tuple[str, MatchReport]] = {}
        # A report of its own is preferred to a copy.
        reports = sorted(self._reports(), key=lambda read: bool(read[1]))
        for document, at, report in reports:
            path, first = found.setdefault(report.match_id, (document.path, report))
            if first != report:
                message = f"This report differs from {path}, of the same match, and is left out."
                self._problems.append(problem_at(document, [*at, "match_id"], message))
            elif first is report and self._checks_matches:
                for message in review_match(report).disagreements:
                    self._problems.append(problem_at(document, [*at, "score"], message))
        return [found[match_id][1] for match_id in sorted(found)]

    def _reports(self) -> Iterator[tuple[Document, list[str], MatchReport]]:
        for document in filter(None, map(self._open, self._with(Role.MATCH_REPORT))):
            data = document.data if isinstance(document.data, dict) else {}
            at = ["report"] if isinstance(data.get("report"), dict) else []
            version = (data["report"] if at else data).get("schema_version", SCHEMA_VERSION)
            if str(version) != SCHEMA_VERSION:
                message = f"Schema version '{version}' is unknown: only {SCHEMA_VERSION} is read."
                self._problems.append(problem_at(document, [*at, "schema_version"], message))
                continue
            report, problems = check(document, MatchReport, at)
            self._problems += problems
            if report:
                yield document, at, report


def _is_scenario(file: SourceFile) -> bool:
    """Tell a scenario from a trial, which has the same role."""
    place = PurePosixPath(file.path.lower())
    is_named = place.name in SCENARIO_NAMES and place.parent.name != "trials"
    return is_named or "trials" in keys_of(file.text)
