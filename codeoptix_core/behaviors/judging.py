"""Superseded by `results`."""

from codeoptix_core.behaviors.results import holds_work

__all__ = ["holds_work"]
