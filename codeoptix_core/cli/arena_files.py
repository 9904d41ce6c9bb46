"""What `validate` and `profiles` share: their arguments, and reading them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from codeoptix_core.profiles.catalog import Catalog
    from codeoptix_core.profiles.given_paths import GivenPath


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...",
        help="Agents, scenarios and match reports, as files, folders or archives.",
        show_default=False,
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="The form of the report.")]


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
