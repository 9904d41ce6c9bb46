"""Evaluations in the background. `store.jobs` has their progress."""

from codeoptix_core.jobs.starting import run_again, start_rescoring, start_samples, start_scoring

__all__ = ["run_again", "start_rescoring", "start_samples", "start_scoring"]
