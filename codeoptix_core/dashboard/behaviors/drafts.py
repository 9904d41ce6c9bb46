"""What has been typed and not saved. Saving it applies only what the writer changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from codeoptix_core.behaviors.registry import is_definition
from codeoptix_core.dashboard.behaviors.shared_settings import Configs, SharedSettings
from codeoptix_core.model.errors import InputError


@dataclass(slots=True)
class Draft:
    original: str
    text: str
    edited: str | None  # The saved behavior that it began as.
    base: Configs  # The settings in force when it began.
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def is_touched(self) -> bool:
        return self.text != self.original

    def applied(self, written: Configs, shared: SharedSettings) -> Configs:
        """Give the edits to save, or raise if they would undo what was saved meanwhile."""
        edits = dict(shared.edits)
        for name, config in written.items():
            base, saved = self.base.get(name, {}), shared.in_force.behaviors.get(name, {})
            if not is_definition(config):
                merged = _merged(name, base, {**base, **config}, saved)
                edits[name] = {**edits.get(name, {}), **{key: merged[key] for key in config}}
            elif not is_definition(saved):
                edits[name] = config
            elif name == self.edited:
                edits[name] = _merged(name, base, config, saved)
            else:
                raise InputError(
                    f"Nothing was saved: there is already a behavior named {name}. Give yours "
                    f"another name, or start from 'Edit {name}' to add to it."
                )
        return edits


def _merged(
    name: str, base: Mapping[str, Any], mine: Mapping[str, Any], saved: Mapping[str, Any]
) -> dict[str, Any]:
    merged = {}
    for key in {**mine, **saved}:
        before, typed, now = base.get(key), mine.get(key), saved.get(key)
        if typed != before and now not in (before, typed):
            raise InputError(
                f"Nothing was saved: '{key}' of {name} has changed since you began. "
                "Copy what you wrote, and discard the draft to see what is saved now."
            )
        source = saved if typed == before else mine
        if key in source:
            merged[key] = source[key]
    return merged
