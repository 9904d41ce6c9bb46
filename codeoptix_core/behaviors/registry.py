"""Behaviors by name."""

from collections.abc import Callable, Iterable, Mapping
from pkgutil import resolve_name
from typing import Any, TypeVar, overload

from codeoptix_core.behaviors import plugins
from codeoptix_core.behaviors.base import BehaviorSpec
from codeoptix_core.model.errors import InputError

Spec = TypeVar("Spec", bound=type[BehaviorSpec])

# Named, not imported, so that running one behavior does not load the others.
BUILT_IN = {
    "insecure-code": "codeoptix_core.behaviors.insecure_code:InsecureCodeBehavior",
    "vacuous-tests": "codeoptix_core.behaviors.vacuous_tests:VacuousTestsBehavior",
    "plan-drift": "codeoptix_core.behaviors.plan_drift:PlanDriftBehavior",
    "unfinished-code": "codeoptix_core.behaviors.unfinished_code:UnfinishedCodeBehavior",
    "agent-conduct": "codeoptix_core.behaviors.agent_conduct:AgentConductBehavior",
    "code-style": "codeoptix_core.behaviors.code_style:CodeStyleBehavior",
    "performance": "codeoptix_core.behaviors.performance:PerformanceBehavior",
}
# A config with one of these keys is itself the definition of a behavior.
_DEFINED_BY = {
    "custom_rules": "codeoptix_core.extensions.declared:DeclaredBehavior",
    "rubric": "codeoptix_core.extensions.rubric:RubricBehavior",
}
_ONLY_FROM_PYTHON = ("llm_client", "model")
_registered: dict[str, type[BehaviorSpec]] = {}


def behavior_names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *plugins.installed(), *_registered]))


def is_definition(config: Mapping[str, Any]) -> bool:
    return not _DEFINED_BY.keys().isdisjoint(config)


def kind_of(name: str, config: Mapping[str, Any]) -> str:
    """Say which keys a config may have: a built-in's name, "plugin", or the key that defines it."""
    if name in BUILT_IN and name not in _registered:
        return name
    if name in behavior_names():
        return "plugin"
    if is_definition(config):
        return next(key for key in _DEFINED_BY if key in config)
    raise InputError(f"Unknown behavior {name!r}. Known: {', '.join(behavior_names())}.")


def create_behavior(name: str, config: dict[str, Any] | None = None) -> BehaviorSpec:
    """Make a known behavior, or a new one from a config with `custom_rules` or a `rubric`.

    A key or value that a config file could not hold raises a ValueError that names it.
    """
    config = dict(config or {})
    kind = kind_of(name, config)
    written = {key: value for key, value in config.items() if key not in _ONLY_FROM_PYTHON}
    if not written:
        return _built(name, kind, config)
    from codeoptix_core.behaviors import config_format  # pydantic is slow to import.

    _refuse(name, config_format.key_faults(kind, written))
    behavior = _built(name, kind, config)
    _refuse(name, config_format.rule_faults(name, behavior, written))
    return behavior


def _built(name: str, kind: str, config: dict[str, Any]) -> BehaviorSpec:
    spec: type[BehaviorSpec]
    if kind in _DEFINED_BY:
        spec, config = resolve_name(_DEFINED_BY[kind]), config | {"name": name}
    elif kind in BUILT_IN:
        spec = resolve_name(BUILT_IN[name])
    else:
        spec = _registered.get(name) or plugins.load_installed(name)
    return spec(config)


def _refuse(name: str, faults: Iterable[tuple[object, str]]) -> None:
    if messages := [message for _, message in faults]:
        raise InputError(f"In the config of {name}: {' '.join(messages)}")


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
