"""The commands, and how each of them ends.

Every run imports every command's module, so each imports heavy libraries inside its function.
"""

import io
import sys
from collections.abc import Sequence

import click

from codeoptix_core import __version__
from codeoptix_core.cli.evaluate import evaluate
from codeoptix_core.cli.output import warn
from codeoptix_core.cli.profiles import profiles
from codeoptix_core.cli.serve import serve
from codeoptix_core.cli.validate import validate
from codeoptix_core.model.errors import InputError

_UNUSABLE_INPUT = 2


@click.group(
    commands=[serve, evaluate, validate, profiles],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def app() -> None:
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
