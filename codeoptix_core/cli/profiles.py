"""`codeoptix-review profiles`."""

import typer

from codeoptix_core.cli.arena_files import Format, FormatOption, Paths, read_arena_files
from codeoptix_core.cli.output import emit
from codeoptix_core.model.errors import InputError
from codeoptix_core.review.wording import place_text


def profiles(paths: Paths, form: FormatOption = Format.TEXT) -> None:
    """Show which profiles are declared, targeted and exercised, and recompute each match."""
    from codeoptix_core.profiles.coverage import Coverage
    from codeoptix_core.reports import coverage_report

    catalog = read_arena_files(paths)
    if catalog.is_empty:
        causes = [f"{place_text(one.path, one.line)}: {one.message}" for one in catalog.problems]
        raise InputError("\n".join(causes) or f"{paths[0]} holds trials, but not their scenario.")
    render = coverage_report.as_json if form is Format.JSON else coverage_report.as_text
    emit(render(Coverage(catalog)))
    if catalog.errors:
        raise typer.Exit(1)
