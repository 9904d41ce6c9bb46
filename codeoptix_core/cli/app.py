"""The commands, and how each of them ends.

Every run imports every command's module, so each imports heavy libraries inside its function.
"""

import io
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from codeoptix_core import __version__
from codeoptix_core.cli.evaluate import evaluate
from codeoptix_core.cli.output import emit, warn
from codeoptix_core.cli.profiles import profiles
from codeoptix_core.cli.serve import serve
from codeoptix_core.cli.validate import validate
from codeoptix_core.model.errors import InputError

COMMANDS: tuple[Callable[..., None], ...] = (serve, evaluate, validate, profiles)
_UNUSABLE_INPUT = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    # Plain errors stay on one line in a CI log, and a plain traceback shows no secret's value.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in COMMANDS:
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        emit(f"codeoptix-review {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Score a coding agent's work for insecure code, vacuous tests and drift from the plan."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: 0 if it passed, 1 if it failed, 2 if its input was unusable."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A report is UTF-8 whatever the locale, so that a redirected one opens anywhere.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(args=arguments, prog_name="codeoptix-review")
    except InputError as error:
        warn(f"Error: {error}")
        sys.exit(_UNUSABLE_INPUT)
