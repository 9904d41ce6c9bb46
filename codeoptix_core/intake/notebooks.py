"""Jupyter notebooks: the code cells as one Python file, each of their lines kept in place."""

import re
from dataclasses import replace
from typing import Any

from codeoptix_core.intake.text import normalise, parse_json
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import FileStatus, Role, SourceFile

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_PYTHON_CELL_MAGICS = frozenset({"time", "timeit", "capture", "prun", "debug", "python", "python3"})
_TIMED_STATEMENT = re.compile(r"^(\s*)%time(?:it)? +(?:-\w ?\d* +)*(?=[^\s-])")
_CAPTURED_MAGIC = re.compile(r"^(\s*\w[\w, ]*= *)(?=!|%[A-Za-z])")
_SETS_A_VARIABLE = re.compile(
    r"""^(\s*)(?:%(?:set_)?env|!export) +(\w+)[= ]+["']?([^"'\\]+)["']?$"""
)
_MAGIC = re.compile(r"^(\s*)(?=%%?[A-Za-z]|![^=]|\?|[\w.]+\?\??$)")


def read_notebook(file: SourceFile) -> SourceFile:
    """A notebook that gives no Python stays as plain text, which is still searched for secrets."""
    try:
        sources = _code_cells(parse_json(file.text, "it"))
    except InputError as error:
        reason = f"not read as a notebook: {error}".removesuffix(".")
        return replace(file, role=Role.OTHER, status=FileStatus.PARTIAL, reason=reason)
    lines: list[str] = []
    cells = []
    for number, source in sources.items():
        cells.append((len(lines) + 1, number))
        lines += _as_python(source)
    return replace(file, text="".join(f"{line}\n" for line in lines), cells=tuple(cells))


def _code_cells(notebook: Any) -> dict[int, str]:
    match notebook:
        case {"metadata": {"kernelspec": {"language": str(language)}}} if (
            not language.lower().startswith("python")
        ):
            raise InputError("its language is not Python.")
        case {"cells": list(cells)}:
            return {
                number: _source_of(cell, number)
                for number, cell in enumerate(cells, 1)
                if isinstance(cell, dict) and cell.get("cell_type") == "code"
            }
    raise InputError("it has no list of cells.")


def _source_of(cell: dict[str, Any], number: int) -> str:
    try:
        return normalise("".join(cell.get("source", "")))
    except TypeError:
        raise InputError(f"cell {number} holds no text.") from None


def _as_python(source: str) -> list[str]:
    """Turn IPython's own syntax into comments, where secrets are still found."""
    lines = source.removesuffix("\n").split("\n")
    magic = _CELL_MAGIC.match(source)
    writes_python = magic and magic[1] == "writefile" and lines[0].rstrip().endswith(".py")
    if magic and magic[1] not in _PYTHON_CELL_MAGICS and not writes_python:
        return [f"# {line}" for line in lines]
    python = []
    is_continued = False
    for line in lines:
        python.append(f"# {line}" if is_continued else _without_magic(line))
        is_continued = line.endswith("\\") and not line.endswith(python[-1].lstrip())
    return python


def _without_magic(line: str) -> str:
    line = _TIMED_STATEMENT.sub(r"\1", line)
    line = _SETS_A_VARIABLE.sub(r'\1os.environ["\2"] = "\3"', line)
    line = _CAPTURED_MAGIC.sub(r"\1...  # ", line)
    return _MAGIC.sub(r"\1pass  # ", line)
