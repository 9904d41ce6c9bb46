"""An evaluation together with what reviewers, other tools and its baseline add to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from codeoptix_core.model.evaluation import Evaluation, Result
from codeoptix_core.model.finding import Finding
from codeoptix_core.review.triage import Decision, rescored, reviewed


@dataclass(frozen=True, slots=True)
class Entry:
    """One finding as a report lists it."""

    source: str  # The behavior that found it, or the other tool.
    finding: Finding
    counted: bool  # Whether the engine's score counts it.
    triage: Decision | None
    is_new: bool | None  # None when nothing was compared with a baseline.


@dataclass(frozen=True)
class Review:
    evaluation: Evaluation
    # Other tools' findings. They stand beside ours, and move no score.
    attached: tuple[Finding, ...] = ()
    # By fingerprint.
    triage: Mapping[str, Decision] = field(default_factory=dict)
    # The baseline's fingerprints, when the verdict is to rest on new findings only.
    known: frozenset[str] | None = None

    @cached_property
    def gated(self) -> Evaluation:
        """The evaluation that gives the verdict: without known findings, if there are any."""
        known = self.known
        if known is None:
            return self.evaluation
        results = tuple(
            rescored(result, [each for each in result.findings if each.fingerprint not in known])
            for result in self.evaluation.results
        )
        return replace(self.evaluation, results=results)

    @property
    def passed(self) -> bool:
        return self.gated.passed

    def reviewed_score(self, result: Result) -> float | None:
        """The score after triage, or None if none of the result's findings was triaged."""
        if any(finding.fingerprint in self.triage for finding in result.findings):
            return reviewed(result, self.triage).score
        return None

    def entries(self) -> Iterator[Entry]:
        """Each behavior's findings, and then other tools'."""
        for result in self.evaluation.results:
            for finding in result.findings:
                yield self.entry(result, finding)
        for finding in self.attached:
            yield Entry(finding.origin, finding, False, self.triage.get(finding.fingerprint), None)

    def entry(self, result: Result, finding: Finding) -> Entry:
        return Entry(
            result.behavior_name,
            finding,
            counted=result.strict_mode or not finding.is_advice,
            triage=self.triage.get(finding.fingerprint),
            is_new=None if self.known is None else finding.fingerprint not in self.known,
        )
