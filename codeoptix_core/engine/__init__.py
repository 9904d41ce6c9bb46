"""Runs behaviors over submissions."""

from codeoptix_core.engine.running import evaluate, evaluate_batch
from codeoptix_core.engine.settings import Settings

__all__ = ["Settings", "evaluate", "evaluate_batch"]
