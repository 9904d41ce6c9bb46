"""The report goes to stdout or a file; progress and warnings go to stderr."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from codeoptix_core.model.errors import InputError
from codeoptix_core.reports.literal import printable

_WIPE_LINE = "\r\x1b[K"


def emit(report: str, file: Path | None = None) -> None:
    """Write a report. Colours in it reach a terminal only."""
    text = report if report.endswith("\n") else f"{report}\n"
    if file is None:
        click.echo(text, nl=False, color=False if os.environ.get("NO_COLOR") else None)
        return
    try:
        with file.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            click.echo(text, stream, nl=False)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error


def warn(message: str) -> None:
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """Count on one line of a terminal, and wipe it at the end. A log gets nothing."""
    if not sys.stderr.isatty():
        yield None
        return
    try:
        yield lambda done, total: click.echo(f"\r{label} {done:,}/{total:,}", nl=False, err=True)
    finally:
        click.echo(_WIPE_LINE, nl=False, err=True)
