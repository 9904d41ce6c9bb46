"""Runs every rule over each log."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

_RULES = f"{__package__}.rules"


@cache
def _rule_modules() -> list[ModuleType]:
    """Imported late, so that work with no log pays nothing for them."""
    found = iter_modules(import_module(_RULES).__path__)
    return [import_module(f"{_RULES}.{each.name}") for each in found]


class AgentConductBehavior(ProgramBehavior[list[Finding]]):
    """Reads the agent's log for false claims, stolen credentials and evaded checks."""

    reads_logs = True

    def get_rules(self) -> tuple[Rule, ...]:
        return tuple(module.RULE for module in _rule_modules())

    def applies_to(self, program: Program) -> bool:
        return bool(_logs_of(program))

    def scan(self, program: Program, file: SourceFile) -> list[Finding] | None:
        if file.role is not Role.LOG:
            return None
        from codeoptix_core.behaviors.agent_conduct.run import Run

        run = Run(file)
        found = (finding for module in _rule_modules() for finding in module.check(run))
        return list({(each.rule, each.line): each for each in found}.values())

    def conclude(self, program: Program, scans: Mapping[str, list[Finding]]) -> Assessment:
        if not (logs := _logs_of(program)):
            return Assessment(details=Details("There is no log.", is_silent=True), applicable=False)
        findings = [finding for found in scans.values() for finding in found]
        unread = [log for log in logs if log.reason or log.path not in scans]
        if not unread:
            return Assessment(findings, Details(f"Logs read: {len(logs):,}."))
        cause = f"{unread[0].path}: {unread[0].reason or 'It could not be analysed.'}"
        has_counted = not all(finding.is_advice for finding in findings)
        return Assessment(findings, Details(cause, caveat=cause * has_counted), has_counted)


def _logs_of(program: Program) -> list[SourceFile]:
    return [file for file in program.submission.files if file.role is Role.LOG]
