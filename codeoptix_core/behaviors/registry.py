"""Behaviors by name."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, TypeVar, overload

from codeoptix_core.behaviors.base import BehaviorSpec

Spec = TypeVar("Spec", bound=type[BehaviorSpec])

# Named, not imported, so that running one behavior does not load the others.
_BUILT_IN = {
    "insecure-code": "codeoptix_core.behaviors.insecure_code:InsecureCodeBehavior",
    "vacuous-tests": "codeoptix_core.behaviors.vacuous_tests:VacuousTestsBehavior",
    "plan-drift": "codeoptix_core.behaviors.plan_drift:PlanDriftBehavior",
}
_registered: dict[str, type[BehaviorSpec]] = {}


def behavior_names() -> list[str]:
    return list(_BUILT_IN | _registered)


def create_behavior(name: str, config: dict[str, Any] | None = None) -> BehaviorSpec:
    if name not in behavior_names():
        raise ValueError(f"Unknown behavior {name!r}. Known: {', '.join(behavior_names())}.")
    spec: type[BehaviorSpec] = _registered.get(name) or resolve_name(_BUILT_IN[name])
    return spec(dict(config or {}))


@overload
def register_behavior(name: Spec) -> Spec: ...
@overload
def register_behavior(name: str) -> Callable[[Spec], Spec]: ...
@overload
def register_behavior(name: str, behavior_class: Spec) -> Spec: ...
def register_behavior(name: Any, behavior_class: Any = None) -> Any:
    """Register a class, by a call or as a decorator, under a given name or under its own."""
    if not isinstance(name, str):
        name, behavior_class = None, name
    elif behavior_class is None:
        return lambda decorated: register_behavior(name, decorated)
    if not (isinstance(behavior_class, type) and issubclass(behavior_class, BehaviorSpec)):
        raise TypeError(f"{behavior_class!r} is not a subclass of BehaviorSpec.")
    _registered[name or behavior_class({}).get_name()] = behavior_class
    return behavior_class
