"""The command line."""

from codeoptix_core.cli.app import main

__all__ = ["main"]
