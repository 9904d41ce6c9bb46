"""Behaviors by name."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any, TypeVar, overload

from codeoptix_core.behaviors.base import BehaviorSpec
from codeoptix_core.behaviors.custom import plugins
from codeoptix_core.model.errors import InputError

Spec = TypeVar("Spec", bound=type[BehaviorSpec])

# Named, not imported, so that running one behavior does not load the others.
BUILT_IN = {
    "insecure-code": "codeoptix_core.behaviors.insecure_code:InsecureCodeBehavior",
    "vacuous-tests": "codeoptix_core.behaviors.vacuous_tests:VacuousTestsBehavior",
    "plan-drift": "codeoptix_core.behaviors.plan_drift:PlanDriftBehavior",
    "code-style": "codeoptix_core.behaviors.custom.code_style:CodeStyleBehavior",
    "performance": "codeoptix_core.behaviors.custom.performance:PerformanceBehavior",
}
# A config with one of these keys is itself the definition of a behavior.
_DEFINED_BY = {
    "custom_rules": "codeoptix_core.behaviors.custom.declared:DeclaredBehavior",
    "rubric": "codeoptix_core.behaviors.custom.rubric:RubricBehavior",
}
_registered: dict[str, type[BehaviorSpec]] = {}


def behavior_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *plugins.installed(), *_registered]))


def is_definition(config: Mapping[str, Any]) -> bool:
    return not _DEFINED_BY.keys().isdisjoint(config)


def create_behavior(name: str, config: dict[str, Any] | None = None) -> BehaviorSpec:
    """Make a known behavior, or a new one from a config with `custom_rules` or a `rubric`."""
    config = dict(config or {})
    threshold = config.get("threshold")
    if name in BUILT_IN and isinstance(threshold, int | float) and not 0 <= threshold <= 1:
        raise InputError(f"The threshold of {name} must be between 0 and 1, not {threshold}.")
    spec: type[BehaviorSpec]
    if name in _registered or name in BUILT_IN:
        spec = _registered.get(name) or resolve_name(BUILT_IN[name])
    elif name in plugins.installed():
        spec = plugins.load_installed(name)
    elif is_definition(config):
        spec = resolve_name(next(path for key, path in _DEFINED_BY.items() if key in config))
        config["name"] = name
    else:
        raise InputError(f"Unknown behavior {name!r}. Known: {', '.join(behavior_names())}.")
    return spec(config)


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
    if not plugins.is_behavior(behavior_class):
        raise TypeError(f"{behavior_class!r} is not a subclass of BehaviorSpec.")
    _registered[name or behavior_class({}).get_name()] = behavior_class
    return behavior_class


def registered_by_calls() -> dict[str, type[BehaviorSpec]]:
    """Return the behaviors that another process could not find for itself."""
    return {name: spec for name, spec in _registered.items() if not plugins.is_from_file(spec)}


def register_file(path: str) -> None:
    """Run one of the operator's Python files, and register each behavior that it defines."""
    for spec in plugins.load_file(path):
        if spec not in _registered.values():
            with plugins.blaming(path):
                register_behavior(spec)
