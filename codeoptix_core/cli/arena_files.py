"""What `validate` and `profiles` share: their arguments, and reading them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from codeoptix_core.profiles.catalog import Catalog
    from codeoptix_core.profiles.given_paths import GivenPath


paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
format_option = click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text"
)


def read_arena_files(paths: Sequence[Path]) -> Catalog:
    from codeoptix_core.profiles.given_paths import read_given

    return read_given([_given(path) for path in paths])


def _given(path: Path) -> GivenPath:
    from codeoptix_core.intake import read_files
    from codeoptix_core.profiles.given_paths import GivenPath
    from codeoptix_core.profiles.layout import SCENARIO_NAMES

    files = read_files(path)
    is_single_file = path.is_file() and [file.path for file in files] == [path.name]
    base = path.parent if is_single_file else path
    if is_single_file and path.name in SCENARIO_NAMES and (base / "trials").is_dir():
        files += [replace(file, path=f"trials/{file.path}") for file in read_files(base / "trials")]
    real = base.resolve()
    location = f"{real.parent.name}/{real.name if base.is_dir() else real.stem}"
    return GivenPath(PurePosixPath(base.as_posix()), location, files, is_single_file)
