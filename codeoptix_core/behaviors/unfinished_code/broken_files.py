"""Files that cannot be read as code: syntax errors and unresolved merges."""

import re

from codeoptix_core.behaviors.unfinished_code import rules
from codeoptix_core.languages import language_for
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import Confidence
from codeoptix_core.model.source import Role, SourceFile

_MARKER = re.compile(r"^(?:(<{7}) .*|(={7})|(>{7}) .*)$", re.M)
_SETTINGS = re.compile(r"(\.(json|ya?ml|toml|s?css|html|sql|ini|cfg)|requirements\.txt)$")


def conflict(file: SourceFile, module: Module | None) -> Finding | None:
    """Markers in code that parses are inside a string. Documents and tests' data may quote them."""
    if "<<<<<<< " not in file.text or (module and module.error_line is None):
        return None
    if not (file.language or (file.role is Role.OTHER and _SETTINGS.search(file.path))):
        return None
    markers = list(_MARKER.finditer(file.text))
    for first, middle, last in zip(markers, markers[1:], markers[2:], strict=False):
        if first[1] and middle[2] and last[3] and "SEARCH" not in first[0]:
            line, end_line = (file.text.count("\n", 0, m.start()) + 1 for m in (first, last))
            message = "Both sides of a merge conflict are still here, with their markers."
            return rules.CONFLICT_MARKER.finding(
                message, path=file.path, line=line, end_line=end_line, anchor="conflict"
            )
    return None


def syntax_error(module: Module, is_snippet: bool) -> Finding | None:
    """A snippet may be an excerpt, and its language is often a guess."""
    line = language_for(module).syntax_error_line(module)
    if line is None:
        return None
    return rules.SYNTAX_ERROR.finding(
        "The file has a syntax error at or near this line, so it cannot load.",
        path=module.path,
        line=line,
        confidence=Confidence.LOW if is_snippet else Confidence.HIGH,
    )
