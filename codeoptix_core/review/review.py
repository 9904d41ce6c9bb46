"""An evaluation together with what reviewers, other tools and its baseline add to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from codeoptix_core.model.evaluation import Evaluation, Result
from codeoptix_core.model.finding import Finding
from codeoptix_core.review.triage import Decision, rescored, reviewed
from codeoptix_core.review.verdict import Reason, Weight, reasons
from codeoptix_core.review.wording import cell_at


@dataclass(frozen=True, slots=True)
class Entry:
    """One finding as a report lists it."""

    finding: Finding
    counted: bool  # Whether the engine's score counts it.
    decision: Decision | None
    is_new: bool | None = None  # None when nothing was compared with a baseline.

    @property
    def is_advice(self) -> bool:
        """Whether it is shown only on request: uncertain, uncounted and with no decision on it."""
        return self.finding.is_advice and not self.counted and self.decision is None


@dataclass(frozen=True)
class Review:
    evaluation: Evaluation
    # Other tools' findings. They stand beside ours, and move no score.
    attached: tuple[Finding, ...] = ()
    # By fingerprint.
    triage: Mapping[str, Decision] = field(default_factory=dict)
    # The baseline's fingerprints, when the verdict is to rest on new findings only.
    known: frozenset[str] | None = None
    # Where the submission lies in its git checkout, if it does. Code scanning's paths start there.
    folder: str = ""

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

    @property
    def reasons(self) -> list[Reason]:
        found = reasons(self.gated)
        if self.known is not None:
            found.append(
                Reason(Weight.CAUTION, "Only findings that the baseline lacks count here.")
            )
        return found

    @cached_property
    def _cells(self) -> dict[str | None, tuple[tuple[int, int], ...]]:
        return {file.path: file.cells for file in self.evaluation.files if file.cells}

    def cell_of(self, finding: Finding) -> dict[str, int | None]:
        """In a notebook, the cell and the line within it. Elsewhere both are None."""
        cells = self._cells.get(finding.path)
        cell, line = cell_at(finding.line, cells) if cells and finding.line else (None, None)
        return {"cell": cell, "cell_line": line}

    def reviewed_score(self, result: Result) -> float | None:
        """The score after triage, or None if none of the result's findings was triaged."""
        if any(finding.fingerprint in self.triage for finding in result.findings):
            return reviewed(result, self.triage).score
        return None

    def entries_of(self, result: Result) -> list[Entry]:
        return [
            Entry(
                finding,
                counted=result.strict_mode or not finding.is_advice,
                decision=self.triage.get(finding.fingerprint),
                is_new=None if self.known is None else finding.fingerprint not in self.known,
            )
            for finding in result.findings
        ]

    def attached_entries(self) -> list[Entry]:
        return [Entry(each, False, self.triage.get(each.fingerprint)) for each in self.attached]
