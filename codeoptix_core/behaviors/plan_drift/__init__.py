"""plan-drift: traces each item of a plan to the code that meets it."""

from codeoptix_core.behaviors.plan_drift.behavior import PlanDriftBehavior

__all__ = ["PlanDriftBehavior"]
