"""The behavior settings that the dashboard scores with, as the data of `engine.Settings`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, insert, select

from codeoptix_core.store import rows
from codeoptix_core.store.database import Store
from codeoptix_core.store.errors import Conflict
from codeoptix_core.store.tables import settings, submissions


@dataclass(frozen=True, slots=True)
class SavedSettings:
    data: Mapping[str, Any] = field(default_factory=dict)
    revision: int = 0


def load(store: Store) -> SavedSettings:
    with store.reading() as connection:
        return _latest(connection)


def save(store: Store, data: Mapping[str, Any], *, seen: int) -> None:
    """`seen` is the revision that was edited. If there is a newer one, this raises `Conflict`."""
    with store.writing() as connection:
        if _latest(connection).revision != seen:
            raise Conflict(
                "Nothing was saved: somebody changed the settings since you last looked."
            )
        connection.execute(insert(settings), {"revision": seen + 1, "data": data})


def scored_otherwise(store: Store, data: Mapping[str, Any]) -> list[int]:
    """The ids of the submissions that were scored with other settings than these."""
    query = select(submissions.c.id).where(submissions.c.settings != data)
    with store.reading() as connection:
        return list(connection.scalars(query.order_by(submissions.c.id)))


def _latest(connection: Connection) -> SavedSettings:
    row = connection.execute(select(settings).order_by(settings.c.revision.desc()).limit(1)).first()
    return SavedSettings() if row is None else rows.from_row(SavedSettings, row)
