"""A behavior written in plain words, and judged by a language model."""

from collections.abc import Mapping
from typing import Any

from codeoptix_core.adapters.base import AgentOutput
from codeoptix_core.behaviors.asking import ORIGIN, Consultation, ReplyPart
from codeoptix_core.behaviors.base import BehaviorResult
from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import SourceFile
from codeoptix_core.semantic.program import Program

NO_CLIENT = "LLM client not configured"
_TASK = "You review code against a rubric. Report each place that breaks it, and nothing else."
_OF_A_LOG = "The code below is the transcript of a coding agent's run. Each step starts with ▸."
_FORM = """\
{"findings": [{"path": "...", "line": 1, "quote": "...", "message": "what is wrong, in a sentence",
"severity": "low, medium, high or critical"}]}
If the code meets the rubric, the list is empty."""
_LONGEST_MESSAGE = 500


class _Breach(ReplyPart):
    path: str
    line: int
    quote: str
    message: str
    severity: Severity


class _Reply(ReplyPart):
    findings: list[_Breach]


class RubricBehavior(ProgramBehavior[None]):
    """A language model judges the code by a rubric."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._has_client = config.get("llm_client") is not None
        self.reads_logs = bool(config.get("log"))
        fix = "A model judged this, so read the code before acting on it."
        self._rule = Rule(
            self.get_name(), "Breaks the rubric", Severity.MEDIUM, config["rubric"], fix
        )

    def get_name(self) -> str:
        return str(self.config["name"])

    def get_description(self) -> str:
        return self.config.get("description") or super().get_description()

    def get_rules(self) -> tuple[Rule, ...]:
        return (self._rule,)

    def is_enabled(self) -> bool:
        return bool(self.config.get("enabled", self._has_client))

    def evaluate(
        self, agent_output: AgentOutput, context: dict[str, Any] | None = None
    ) -> BehaviorResult:
        if not self._has_client:
            return BehaviorResult(self.get_name(), passed=False, score=0.0, evidence=[NO_CLIENT])
        return super().evaluate(agent_output, context)

    def scan(self, program: Program, file: SourceFile) -> None:
        """The model sees the files together."""

    def conclude(self, program: Program, scans: Mapping[str, None]) -> Assessment:
        if not self._has_client:
            fix = "Name a server under `llm` in the config file, or turn this behavior off."
            unchecked = Finding("no-llm-client", Severity.MEDIUM, NO_CLIENT, fix=fix, share=1.0)
            return Assessment([unchecked], Details(NO_CLIENT))
        model = Consultation(program, self.config)
        if not model.show_code():
            details = Details(f"There is no {model.subject} for a model.")
            return Assessment(details=details, applicable=False)
        task = f"{_TASK}\n\nThe rubric:\n{self.config['rubric']}"
        if self.reads_logs:
            task = f"{_OF_A_LOG} {task}"
        breaches = model.ask(task, _FORM, _Reply).findings
        located = [(model.locate(each.path, each.line, each.quote), each) for each in breaches]
        findings = {
            place: self._rule.finding(
                breach.message[:_LONGEST_MESSAGE] or self._rule.title,
                severity=breach.severity,
                confidence=Confidence.MEDIUM,
                path=place.path,
                line=place.line,
                origin=ORIGIN,
            )
            for place, breach in sorted(located, key=lambda pair: pair[1].severity.rank)
            if place
        }
        summary = model.extent
        if invented := sum(place is None for place, _ in located):
            summary += f" Findings dropped for citing code that is not there: {invented}."
        # A reply with nothing true in it does not show that the code is clean.
        is_usable = bool(findings) or not breaches
        caveat = model.extent if is_usable and not model.saw_everything else ""
        details = Details(summary, caveat=caveat)
        return Assessment(list(findings.values()), details, applicable=is_usable)
