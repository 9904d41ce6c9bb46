"""The report goes to stdout or a file; progress and warnings go to stderr."""

from pathlib import Path

import typer

from codeoptix_core.model.errors import InputError
from codeoptix_core.reports.literal import printable


def emit(report: str, file: Path | None = None) -> None:
    """Write a report. Colours in it reach a terminal only."""
    text = report if report.endswith("\n") else f"{report}\n"
    if file is None:
        typer.echo(text, nl=False)
        return
    try:
        with file.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            typer.echo(text, stream, nl=False)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error


def warn(message: str) -> None:
    typer.echo("\n".join(map(printable, message.split("\n"))), err=True)
