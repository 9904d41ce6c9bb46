"""A behavior made of rules written in YAML."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pydantic import TypeAdapter

from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.behaviors.rule_format import (
    CustomRule,
    CustomRules,
    path_filter,
    text_pattern,
)
from codeoptix_core.extensions import named
from codeoptix_core.extensions.flows import FlowFinder, absent_names
from codeoptix_core.formats.logs import transcript
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

_RULES = TypeAdapter(CustomRules)
_MOST_IN_A_FILE = 100
_LONGEST_LINE = 20_000


class DeclaredBehavior(ProgramBehavior[list[Finding]]):
    """Checks rules of your own."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._checks = [_Check(each) for each in _RULES.validate_python(config["custom_rules"])]
        self.reads_logs = any(check.written.log for check in self._checks)

    def get_name(self) -> str:
        return str(self.config["name"])

    def get_description(self) -> str:
        return self.config.get("description") or super().get_description()

    def get_rules(self) -> tuple[Rule, ...]:
        return tuple(check.rule for check in self._checks)

    def scan(self, program: Program, file: SourceFile) -> list[Finding] | None:
        checks = [check for check in self._checks if check.starts_in(file)]
        if not checks:
            return None
        return [finding for check in checks for finding in check.run(program, file)]

    def conclude(self, program: Program, scans: Mapping[str, list[Finding]]) -> Assessment:
        if not scans:
            return Assessment(details=Details("No file fits these rules."), applicable=False)
        found = [finding for findings in scans.values() for finding in findings]
        distinct: dict[object, Finding] = {}
        for finding in sorted(found, key=lambda finding: len(finding.trace)):
            distinct.setdefault((finding.rule, finding.path, finding.line), finding)
        summary = f"Files read: {len(scans):,}."
        fired = {finding.rule for finding in found}
        for rule, names in self.absent_names(program.files.values(), but=fired).items():
            summary += f" The rule {rule} found nothing, and no code names {', '.join(names)}."
        return Assessment(list(distinct.values()), Details(summary))

    def absent_names(
        self, files: Collection[SourceFile], but: Collection[str] = ()
    ) -> dict[str, list[str]]:
        """For each flow rule but these, give the sources and sinks that the files never name."""
        return {
            check.rule.id: names
            for check in self._checks
            if check.written.flow
            and check.rule.id not in but
            and (names := absent_names(check.written.flow, files))
        }


class _Check:
    def __init__(self, written: CustomRule) -> None:
        self.written = written
        self.rule = Rule(written.id, written.message, written.severity, written.reason, written.fix)
        self._included, self._excluded = path_filter(written.paths), path_filter(written.exclude)
        self._patterns = [text_pattern(pattern) for pattern in written.text or written.log]
        self._flows = FlowFinder(self.rule, written.flow) if written.flow else None

    def covers(self, file: SourceFile) -> bool:
        """With no `paths`, a rule is about code and tests."""
        if self._excluded.match_file(file.path):
            return False
        if self.written.paths:
            return self._included.match_file(file.path)
        return file.role in (Role.CODE, Role.TEST)

    def starts_in(self, file: SourceFile) -> bool:
        if self.written.log or file.role is Role.LOG:
            return bool(self.written.log) and file.role is Role.LOG
        if self._flows:  # Paths say where a flow ends. It may start anywhere in the code.
            return file.is_analysed and (file.role is Role.CODE or self.covers(file))
        return self.covers(file) and (file.is_analysed or bool(self._patterns))

    def run(self, program: Program, file: SourceFile) -> list[Finding]:
        if self.written.log:
            lines = self._matching_steps(file)
        elif self._patterns:
            lines = self._matching_lines(file.text)
        elif (module := program.module(file.path)) is None:
            return []
        elif self._flows:
            flows = self._flows.starting_in(program, module)
            return [flow for flow in flows if self.covers(program.files[flow.path or ""])]
        else:
            lines = self._naming_lines(program, module)
        # A patch answers only for what it adds, and the rest must not use up the allowance.
        own = [line for line in lines if file.added_lines is None or line in file.added_lines]
        message = self.written.message
        return [self.rule.finding(message, path=file.path, line=n) for n in own[:_MOST_IN_A_FILE]]

    def _matching_steps(self, file: SourceFile) -> Iterator[int]:
        """With no `steps`, a rule is about the agent's tool calls."""
        kinds = self.written.steps
        for step in transcript.read(file.text).steps:
            if step.kind in kinds if kinds else step.kind.is_call:
                yield from self._matching_lines(step.text, step.line + 1)
            if "output" in kinds:
                yield from self._matching_lines(step.output or "", step.output_line)

    def _matching_lines(self, text: str, first: int = 1) -> Iterator[int]:
        for number, line in enumerate(text.encode(errors="replace").split(b"\n"), first):
            if line and any(pattern.search(line[:_LONGEST_LINE]) for pattern in self._patterns):
                yield number

    def _naming_lines(self, program: Program, module: Module) -> Iterator[int]:
        if self.written.call:
            return map(module.line, named.calls(program, module, self.written.call))
        return map(module.line, named.imports(module, self.written.imports))
