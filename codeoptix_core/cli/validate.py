"""`codeoptix-review validate`."""

import typer

from codeoptix_core.cli.arena_files import Format, FormatOption, Paths, read_arena_files
from codeoptix_core.cli.output import emit


def validate(paths: Paths, form: FormatOption = Format.TEXT) -> None:
    """List every problem in agent manifests, scenarios and match reports."""
    from codeoptix_core.reports import validation_report

    catalog = read_arena_files(paths)
    emit((validation_report.as_json if form is Format.JSON else validation_report.as_text)(catalog))
    if catalog.errors:
        raise typer.Exit(1)
