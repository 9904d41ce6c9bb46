"""Which behaviors run, and how each is configured."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from codeoptix_core.adapters.base import AgentOutput
from codeoptix_core.behaviors import BehaviorResult, BehaviorSpec, behavior_names, create_behavior
from codeoptix_core.behaviors.registry import BUILT_IN, is_definition, register_file
from codeoptix_core.behaviors.scanning import describe_failure
from codeoptix_core.model.errors import InputError


def asks_a_model(config: Mapping[str, Any]) -> bool:
    return "rubric" in config or bool(config.get("use_llm"))


@dataclass(frozen=True)
class Settings:
    """`behaviors` maps a name to its config. Those named in `only` run, enabled or not.

    `plugins` are Python files to run, and `llm_client` is sent submitted code. Only the operator
    may name them, so they are never stored, and never read from what is.
    """

    behaviors: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    only: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    llm_client: Any = None
    exclude: tuple[str, ...] = ()  # Paths to leave unread, as a .gitignore would list them.

    def to_data(self) -> dict[str, Any]:
        behaviors = {
            name: {key: value for key, value in config.items() if key != "llm_client"}
            for name, config in self.behaviors.items()
        }
        excluded = {"exclude": list(self.exclude)} if self.exclude else {}
        data: dict[str, Any] = {"behaviors": behaviors, "only": list(self.only), **excluded}
        # A new model or plugin changes scores too, so that stored ones are then out of date.
        if self.llm_client and any(map(asks_a_model, behaviors.values())):
            data["model"] = str(getattr(self.llm_client, "model", ""))
        if added := sorted(set(self.known_names()) - {*BUILT_IN, *behaviors}):
            data["plugin_behaviors"] = added
        return data

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data.get("behaviors", {}), tuple(data.get("only", ())))

    def known_names(self) -> list[str]:
        """Name the built-in behaviors, the plugins', and those that these settings define."""
        for path in self.plugins:
            register_file(path)
        defined = (name for name, config in self.behaviors.items() if is_definition(config))
        return list(dict.fromkeys([*behavior_names(), *defined]))

    def chosen_behaviors(self) -> dict[str, BehaviorSpec]:
        known = self.known_names()
        for name in (*self.only, *self.behaviors):
            if name not in known:
                raise InputError(f"Unknown behavior {name!r}. Known: {', '.join(known)}.")
        created = {name: self.create(name) for name in self.only or known}
        return {name: each for name, each in created.items() if self.only or each.is_enabled()}

    def create(self, name: str) -> BehaviorSpec:
        """Make a behavior. One that cannot be made gives errors, and the others still run."""
        config = dict(self.behaviors.get(name, {}))
        if self.llm_client and asks_a_model(config):
            config.setdefault("llm_client", self.llm_client)
        try:
            return create_behavior(name, config)
        except Exception as error:
            return _Broken(config, describe_failure(error))


class _Broken(BehaviorSpec):
    def __init__(self, config: dict[str, Any], cause: str) -> None:
        super().__init__(config)
        self._cause = cause

    def get_description(self) -> str:
        return f"It cannot run. {self._cause}"

    def evaluate(
        self, agent_output: AgentOutput, context: dict[str, Any] | None = None
    ) -> BehaviorResult:
        raise InputError(self._cause)
