"""Credentials written into a submission, in any text file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeoptix_core.analysis.secrets.formats import find_formats
from codeoptix_core.model.masking import Secret
from codeoptix_core.model.source import SourceFile

if TYPE_CHECKING:
    from codeoptix_core.analysis.program import Program

__all__ = ["Secret", "find_secrets"]


def find_secrets(program: Program, file: SourceFile) -> list[Secret]:
    """Return the secrets in `file`, by line. It need not be one of the program's own files."""
    return sorted(find_formats(file), key=lambda secret: secret.line)
