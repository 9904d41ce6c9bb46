"""Runs behaviors over submissions."""

from codeoptix_core.engine.analyzer import Progress
from codeoptix_core.engine.running import SCHEDULER_VARIABLE, evaluate, evaluate_batch
from codeoptix_core.engine.settings import Settings

__all__ = ["SCHEDULER_VARIABLE", "Progress", "Settings", "evaluate", "evaluate_batch"]
