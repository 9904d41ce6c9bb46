"""The settings as a reviewer saw them. A change fails if somebody else has made one since."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from codeoptix_core.behaviors.registry import is_definition
from codeoptix_core.engine import Settings
from codeoptix_core.jobs.settings import from_operator, in_force
from codeoptix_core.model.errors import InputError
from codeoptix_core.store import Store, settings
from codeoptix_core.store.settings import SavedSettings

Configs = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class SharedSettings:
    store: Store
    operators: Settings
    saved: SavedSettings
    in_force: Settings

    @classmethod
    def load(cls, store: Store) -> Self:
        operators, saved = from_operator(), settings.load(store)
        return cls(store, operators, saved, in_force(operators, saved))

    @property
    def edits(self) -> Configs:
        return Settings.from_data(self.saved.data).behaviors

    def is_written_here(self, name: str) -> bool:
        return is_definition(self.edits.get(name, {}))

    def change(self, name: str, **keys: Any) -> None:
        self.save({**self.edits, name: {**self.edits.get(name, {}), **keys}})

    def forget(self, name: str) -> None:
        self.save({other: config for other, config in self.edits.items() if other != name})

    def save(self, edits: Configs) -> None:
        data = Settings(edits).to_data()
        if not in_force(self.operators, SavedSettings(data)).chosen_behaviors():
            raise InputError("Nothing was saved: with every behavior off, anything would pass.")
        settings.save(self.store, data, seen=self.saved.revision)
