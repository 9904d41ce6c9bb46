"""The settings that the dashboard scores with: the operator's file, under the reviewers' edits."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from codeoptix_core.behaviors.registry import is_definition
from codeoptix_core.engine import Settings
from codeoptix_core.store.settings import SavedSettings

CONFIG_VARIABLE = "CODEOPTIX_CONFIG"


def use_file(path: Path) -> None:
    """Name the operator's file for this process and its jobs. A mistake in it is raised now."""
    os.environ[CONFIG_VARIABLE] = str(path.absolute())
    from_operator()


def from_operator() -> Settings:
    path = os.environ.get(CONFIG_VARIABLE)
    if not path:
        return Settings()
    from codeoptix_core.engine.config_file import read_settings  # pydantic is slow to import.

    return read_settings(Path(path), needs_server=False)  # The Behaviors page says what is idle.


def in_force(operators: Settings, saved: SavedSettings) -> Settings:
    """Saved keys win over the file's. Those of a plugin or rule that is gone are idle."""
    known = operators.known_names()
    behaviors = dict(operators.behaviors)
    for name, config in Settings.from_data(saved.data).behaviors.items():
        if is_definition(config):
            behaviors[name] = config
        elif name in known:
            behaviors[name] = {**behaviors.get(name, {}), **config}
    return replace(
        operators, behaviors={name: _with_live_switches(name, c) for name, c in behaviors.items()}
    )


def _with_live_switches(name: str, config: Mapping[str, Any]) -> Mapping[str, Any]:
    if not config.get("rules"):
        return config
    rules = Settings({name: {**config, "rules": {}}}).create(name).get_rules()
    live = {rule.id for rule in rules}
    return {**config, "rules": {rule: on for rule, on in config["rules"].items() if rule in live}}
