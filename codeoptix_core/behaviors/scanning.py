"""The work that is done file by file, and so can be shared among processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from codeoptix_core.analysis.program import Program
from codeoptix_core.analysis.secrets import find_secrets
from codeoptix_core.behaviors.program_behavior import ProgramBehavior
from codeoptix_core.model.errors import InputError, Unanalysable
from codeoptix_core.model.masking import Secret
from codeoptix_core.model.source import Role, SourceFile


@dataclass
class FileScan:
    """What was learnt from one file. `scans` and `errors` are keyed by behavior."""

    path: str
    secrets: list[Secret] = field(default_factory=list)
    scans: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    limitation: str | None = None  # Why the file was only partly analysed.
    is_abandoned: bool = False  # Its code ran out of time, so it was read as mere text.
    is_searched: bool = True  # If not, its secrets are unknown, and its text must not be shown.


def describe_failure(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def scan_file(
    program: Program, file: SourceFile, behaviors: Mapping[str, ProgramBehavior[Any]]
) -> FileScan:
    found = FileScan(file.path, find_secrets(program, file))
    for name, behavior in behaviors.items():
        try:
            scan = behavior.scan(program, file)
        except Unanalysable as reason:
            found.limitation = str(reason)
        except RecursionError:
            found.limitation = "Its code is nested too deeply to analyse."
        except Exception as error:
            found.errors[name] = f"{file.path}: {describe_failure(error)}"
        else:
            if scan is not None:
                found.scans[name] = scan
    found.limitation = _unread_part(program, file) or found.limitation
    return found


def _unread_part(program: Program, file: SourceFile) -> str | None:
    if file.role in (Role.CODE, Role.TEST) and file.language and not file.is_analysed:
        return f"{file.language} is not analysed. The file was only searched for secrets."
    module = program.module(file.path)
    # A patch's fragments seldom parse whole, and that is no fault of the code.
    if module and module.error_line and file.added_lines is None:
        return f"Syntax error at line {module.error_line}. The rest of the file was analysed."
    return program.unparsed.get(file.path)
