"""What every process of a run must agree on, though its own environment may differ."""

from dataclasses import dataclass, field

from codeoptix_core.behaviors import registry
from codeoptix_core.behaviors.base import BehaviorSpec
from codeoptix_core.engine.settings import Settings
from codeoptix_core.engine.time_limit import TimeLimits


@dataclass(frozen=True)
class RunOptions:
    settings: Settings
    use_cache: bool = True
    limits: TimeLimits = field(default_factory=TimeLimits)
    registered: dict[str, type[BehaviorSpec]] = field(default_factory=registry.registered_by_calls)

    def behaviors(self) -> dict[str, BehaviorSpec]:
        for name, spec in self.registered.items():
            registry.register_behavior(name, spec)
        return self.settings.chosen_behaviors()
