"""`codeoptix-review validate`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from codeoptix_core.cli.arena_files import format_option, paths_argument, read_arena_files
from codeoptix_core.cli.output import emit


@click.command()
@paths_argument
@format_option
def validate(paths: Sequence[Path], form: str) -> None:
    """List every problem in agent manifests, scenarios and match reports."""
    from codeoptix_core.reports import validation_report

    catalog = read_arena_files(paths)
    emit((validation_report.as_json if form == "json" else validation_report.as_text)(catalog))
    if catalog.errors:
        sys.exit(1)
