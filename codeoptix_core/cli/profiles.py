"""`codeoptix-review profiles`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from codeoptix_core.cli.arena_files import format_option, paths_argument, read_arena_files
from codeoptix_core.cli.output import emit
from codeoptix_core.model.errors import InputError
from codeoptix_core.review.wording import place_text


@click.command()
@paths_argument
@format_option
def profiles(paths: Sequence[Path], form: str) -> None:
    """Show which profiles are declared, targeted and exercised, and recompute each match."""
    from codeoptix_core.profiles.coverage import Coverage
    from codeoptix_core.reports import coverage_report

    catalog = read_arena_files(paths)
    if catalog.is_empty:
        causes = [f"{place_text(one.path, one.line)}: {one.message}" for one in catalog.problems]
        raise InputError("\n".join(causes) or f"{paths[0]} holds trials, but not their scenario.")
    render = coverage_report.as_json if form == "json" else coverage_report.as_text
    emit(render(Coverage(catalog)))
    if catalog.errors:
        sys.exit(1)
