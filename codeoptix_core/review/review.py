"""An evaluation together with what reviewers and other tools add to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from codeoptix_core.model.evaluation import Evaluation, Result
from codeoptix_core.model.finding import Finding
from codeoptix_core.review.triage import Approval, Decision, reviewed
from codeoptix_core.review.verdict import Reason, Verdict, charged, reasons, verdict_of
from codeoptix_core.review.wording import cell_at


@dataclass(frozen=True, slots=True)
class Entry:
    """One finding as a report lists it."""

    finding: Finding
    counted: bool  # Whether the engine's score counts it.
    decision: Decision | None

    @property
    def is_advice(self) -> bool:
        """Whether it is shown only on request: uncertain, uncounted and with no decision on it."""
        return self.finding.is_advice and not self.counted and self.decision is None

    @property
    def is_old(self) -> bool:
        """Whether a change found it there already, and so is not charged with it."""
        return self.finding.is_new is False


@dataclass(frozen=True)
class Review:
    evaluation: Evaluation
    # Other tools' findings. They stand beside ours, and move no score.
    attached: tuple[Finding, ...] = ()
    # By fingerprint.
    triage: Mapping[str, Decision] = field(default_factory=dict)
    approval: Approval | None = None
    # Where the submission lies in its git checkout, if it does. Code scanning's paths start there.
    folder: str = ""

    @cached_property
    def verdict(self) -> Verdict:
        """The engine's, which no decision changes."""
        return verdict_of(self.evaluation)

    @cached_property
    def after_triage(self) -> Evaluation:
        results = tuple(reviewed(result, self.triage) for result in self.evaluation.results)
        return replace(self.evaluation, results=results)

    @cached_property
    def reviewed_verdict(self) -> Verdict | None:
        """The verdict after triage, or None if nothing was triaged."""
        return verdict_of(self.after_triage) if self.triage else None

    @property
    def reasons(self) -> list[Reason]:
        return reasons(self.evaluation)

    @cached_property
    def _cells(self) -> dict[str | None, tuple[tuple[int, int], ...]]:
        return {file.path: file.cells for file in self.evaluation.files if file.cells}

    def cell_of(self, finding: Finding) -> dict[str, int | None]:
        """In a notebook, the cell and the line within it. Elsewhere both are None."""
        cells = self._cells.get(finding.path)
        cell, line = cell_at(finding.line, cells) if cells and finding.line else (None, None)
        return {"cell": cell, "cell_line": line}

    def change_result(self, result: Result) -> Result | None:
        """The result of a change's new findings, or None if this is no change."""
        return charged(result) if self.evaluation.diff else None

    def reviewed_score(self, result: Result) -> float | None:
        """The score after triage, or None if none of the result's findings was triaged."""
        if any(finding.fingerprint in self.triage for finding in result.findings):
            return charged(reviewed(result, self.triage)).score
        return None

    def entries_of(self, result: Result) -> list[Entry]:
        return [
            Entry(
                finding,
                counted=result.strict_mode or not finding.is_advice,
                decision=self.triage.get(finding.fingerprint),
            )
            for finding in result.findings
        ]

    def attached_entries(self) -> list[Entry]:
        return [Entry(each, False, self.triage.get(each.fingerprint)) for each in self.attached]
