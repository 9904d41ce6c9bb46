"""Behaviors that read the parsed program, and leave scoring to the shared formula."""

from typing import Any

from codeoptix_core.adapters.base import AgentOutput
from codeoptix_core.behaviors.base import BehaviorResult
from codeoptix_core.behaviors.scanning import Assessment, Scan, Scanner
from codeoptix_core.behaviors.snippets import evaluate_snippet

__all__ = ["Assessment", "ProgramBehavior"]


class ProgramBehavior(Scanner[Scan]):
    """Implement `scan` and `conclude`. `evaluate` runs both on pasted code."""

    def evaluate(
        self, agent_output: AgentOutput, context: dict[str, Any] | None = None
    ) -> BehaviorResult:
        return evaluate_snippet(self, agent_output, context or {})
