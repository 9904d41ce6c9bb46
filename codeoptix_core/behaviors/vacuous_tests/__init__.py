"""Tests that cannot fail, code that no test reaches, and tests bent to pass."""

from codeoptix_core.behaviors.vacuous_tests.behavior import VacuousTestsBehavior

__all__ = ["VacuousTestsBehavior"]
