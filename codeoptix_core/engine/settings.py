"""Which behaviors run, and how each is configured."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from codeoptix_core.behaviors import BehaviorSpec, behavior_names, create_behavior
from codeoptix_core.model.errors import InputError


@dataclass(frozen=True)
class Settings:
    """`behaviors` maps a name to its config. Those named in `only` run, enabled or not."""

    behaviors: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    only: tuple[str, ...] = ()

    def to_data(self) -> dict[str, Any]:
        behaviors = {name: dict(config) for name, config in self.behaviors.items()}
        return {"behaviors": behaviors, "only": list(self.only)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data.get("behaviors", {}), tuple(data.get("only", ())))

    def chosen_behaviors(self) -> dict[str, BehaviorSpec]:
        known = behavior_names()
        for name in (*self.only, *self.behaviors):
            if name not in known:
                raise InputError(f"Unknown behavior {name!r}. Known: {', '.join(known)}.")
        created = {
            name: create_behavior(name, dict(self.behaviors.get(name, {})))
            for name in self.only or known
        }
        return {name: each for name, each in created.items() if self.only or each.is_enabled()}
