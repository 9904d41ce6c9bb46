"""A submission's shell scripts, as the `script_` rules read them."""

from collections.abc import Sequence
from typing import Any

from codeoptix_core.languages import shell
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.source import Role, SourceFile


def commands_in(file: SourceFile, *, with_tests: bool = False) -> Sequence[shell.Command]:
    is_read = file.is_script and (with_tests or file.role is not Role.TEST)
    return shell.parse_file(file.text).commands if is_read else ()


def finding_at(
    rule: Rule, file: SourceFile, command: shell.Command, message: str, **details: Any
) -> Finding:
    place = {"path": file.path, "line": command.line, "end_line": command.end_line}
    return rule.finding(message, **place, **details)
