"""Jupyter notebooks as one Python file: code keeps its lines, and all else becomes comments."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from codeoptix_core.intake.text import normalise, parse_json
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import FileStatus, Omission, SourceFile, language_of

_CELL_MAGIC = re.compile(r"\s*%%(?:script +)?(\w+|!)(.*)")
_PYTHON_CELL_MAGICS = frozenset(
    {"time", "timeit", "capture", "prun", "debug", "memit", "python", "python3", "pypy", "ipytest"}
)
# `%%script false` is the usual way to turn a cell off.
_INERT_CELL_MAGICS = frozenset({"html", "markdown", "latex", "svg", "false", "true", "echo"})
_PICTURE = re.compile(r"""(?<=;base64,)[\w+/=]+|(?<="image/png": ")[^"]+""")
_TIMED_STATEMENT = re.compile(r"^(\s*)%time(?:it)? +(?:-\w ?\d* +)*(?=[^\s-])")
_CAPTURED_MAGIC = re.compile(r"^(\s*\w[\w, ]*= *)(?=!|%[A-Za-z])")
_SETS_A_VARIABLE = re.compile(
    r"""^(\s*)(?:%(?:set_)?env|!export) +(\w+)[= ]+["']?([^"'\\]+)["']?$"""
)
_MAGIC = re.compile(r"^(\s*)(?=%%?[A-Za-z]|![^=]|\?|[\w.]+\?\??$)")


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def read_notebook(file: SourceFile) -> SourceFile:
    try:
        notebook = parse_json(file.text, "it")
        sources = _sources(notebook)
    except InputError as error:
        return unread_notebook(file, f"not read as a notebook: {error}".removesuffix("."))
    in_python = _is_python(notebook)
    lines: list[str] = []
    cells, unread = [], []
    for number, cell, source in sources:
        first = len(lines) + 1
        cells.append((first, number))
        own = source.removesuffix("\n").split("\n")
        is_code = cell.get("cell_type") == "code" and bool(source.strip())
        language = (_language(source) if in_python else "other") if is_code else None
        lines += _as_python(own) if language == "python" else map(_comment, own)
        if language not in ("python", None):
            unread.append((first, len(lines)))
        lines += (_comment(line) for text in _outputs(cell) for line in text.split("\n") if line)
    file = replace(file, text="".join(f"{line}\n" for line in lines), cells=tuple(cells))
    if not unread:
        return file
    return replace(
        file,
        status=FileStatus.PARTIAL,
        reason="some cells are not Python" if in_python else "its language is not Python",
        omission=Omission.LANGUAGE,
        unread_lines=tuple(unread),
    )


def unread_notebook(file: SourceFile, reason: str) -> SourceFile:
    """Keep JSON that is no whole notebook as comments, which are still searched for secrets."""
    lines = file.text.removesuffix("\n").split("\n")
    return replace(
        file,
        text="".join(f"{line and _comment(_unescaped(line))}\n" for line in lines),
        status=FileStatus.PARTIAL,
        reason=reason,
        omission=Omission.UNREADABLE,
        unread_lines=((1, len(lines)),),
    )


def _unescaped(line: str) -> str:
    """Jupyter writes each line of a cell as a JSON string on a line of its own."""
    if line.lstrip().startswith('"'):
        with suppress(ValueError):
            return normalise(json.loads(line.rstrip(", "))).replace("\n", " ").rstrip()
    return line


def _comment(line: str) -> str:
    return f"# {_PICTURE.sub('', line)}"


def _is_python(notebook: Any) -> bool:
    match notebook.get("metadata"):
        case {"kernelspec": {"language": str(name)}} | {"language_info": {"name": str(name)}}:
            return not name or "python" in name.lower()
    return True


def _sources(notebook: Any) -> list[tuple[int, dict[str, Any], str]]:
    match notebook:
        case {"cells": list(cells)}:
            return [
                (number, cell, _source_of(cell, number)) for number, cell in enumerate(cells, 1)
            ]
    raise InputError("it has no list of cells.")


def _source_of(cell: Any, number: int) -> str:
    try:
        return normalise("".join(cell.get("source", "")))
    except (AttributeError, TypeError):
        raise InputError(f"cell {number} holds no text.") from None


def _outputs(cell: dict[str, Any]) -> Iterator[str]:
    """Give what a cell printed, showed or raised, apart from pictures and other media."""
    outputs = cell.get("outputs")
    for output in outputs if isinstance(outputs, list) else ():
        if not isinstance(output, dict):
            continue
        data = output.get("data")
        for kind, value in (output | (data if isinstance(data, dict) else {})).items():
            if kind in ("text", "evalue", "traceback") or kind.startswith("text/"):
                parts = map(str, value if isinstance(value, list) else [value])
                text = ("\n" if kind == "traceback" else "").join(parts)
                yield normalise(re.sub(r"\x1b\[[\d;]*m", "", text))
            elif kind == "application/json":
                yield json.dumps(value)


def _language(source: str) -> str | None:
    """Name the language of a code cell in a Python notebook. Markup and data have none."""
    magic = _CELL_MAGIC.match(source)
    if not magic or magic[1] in _PYTHON_CELL_MAGICS:
        return "python"
    if magic[1] in ("file", "writefile"):
        names = (language_of(word.strip("\"'")) for word in magic[2].split())
        is_script = source[magic.end() :].lstrip().startswith("#!")
        return next(filter(None, names), "other" if is_script else None)
    return None if magic[1].lower() in _INERT_CELL_MAGICS else "other"


def _as_python(lines: list[str]) -> list[str]:
    """Turn IPython's own syntax into comments, where secrets are still found."""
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
