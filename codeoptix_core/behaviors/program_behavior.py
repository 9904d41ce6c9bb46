"""Behaviors that read the parsed program, and leave scoring to the shared formula."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from codeoptix_core.adapters.base import AgentOutput
from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.base import BehaviorResult, BehaviorSpec
from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.source import SourceFile

Scan = TypeVar("Scan")


@dataclass(frozen=True)
class Assessment:
    findings: Sequence[Finding] = ()
    details: Details = field(default_factory=Details)
    applicable: bool = True


class ProgramBehavior(BehaviorSpec, Generic[Scan]):
    """Works in two steps, so that a large submission's files can be shared among processes."""

    @abstractmethod
    def scan(self, program: Program, file: SourceFile) -> Scan | None:
        """Read one file, and any that it leads to. Called for each file that intake kept.

        Return plain picklable data with no tree nodes, or None for a file of no interest. It
        must not depend on which files were scanned before. Raise `Unanalysable` to give up.
        """

    @abstractmethod
    def conclude(self, program: Program, scans: Mapping[str, Scan]) -> Assessment:
        """Turn the scans, in path order, into findings. Modules asked for are parsed again."""

    def applies_to(self, program: Program) -> bool:
        """Whether there is anything to check, if the code can be read."""
        return True

    def evaluate(
        self, agent_output: AgentOutput, context: dict[str, Any] | None = None
    ) -> BehaviorResult:
        from codeoptix_core.behaviors.snippets import evaluate_snippet  # It imports this module.

        return evaluate_snippet(self, agent_output, context or {})
