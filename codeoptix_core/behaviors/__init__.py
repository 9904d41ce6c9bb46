"""The checks that score a submission, and the way to add more."""

from codeoptix_core.behaviors.base import BehaviorResult, BehaviorSpec, Severity
from codeoptix_core.behaviors.registry import behavior_names, create_behavior, register_behavior

__all__ = [
    "BehaviorResult",
    "BehaviorSpec",
    "Severity",
    "behavior_names",
    "create_behavior",
    "register_behavior",
]
