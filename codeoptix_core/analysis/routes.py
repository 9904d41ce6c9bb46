"""Superseded by `semantic.routes`."""

from codeoptix_core.semantic.routes import *  # noqa: F403
