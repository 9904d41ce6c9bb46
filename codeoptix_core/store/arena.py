"""Arena's agents, scenarios and matches. Only a match is never replaced by a later upload."""

from collections.abc import Collection, Iterable
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel
from sqlalchemy import Connection, delete, func, insert, select

from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.profiles.catalog import Catalog
from codeoptix_core.profiles.manifest import AgentManifest
from codeoptix_core.profiles.match_report import MatchReport
from codeoptix_core.profiles.scenario import ScenarioBundle
from codeoptix_core.profiles.validation import read_for_storing
from codeoptix_core.review.wording import place_text
from codeoptix_core.store.database import Store
from codeoptix_core.store.tables import arena_records

_column = arena_records.c


class Kind(StrEnum):
    AGENT = "agent"
    SCENARIO = "scenario"
    MATCH = "match"


def records_of(catalog: Catalog) -> dict[tuple[Kind, str], BaseModel]:
    return {
        **{(Kind.AGENT, agent.id): agent for agent in catalog.agents},
        **{(Kind.SCENARIO, bundle.scenario.id): bundle for bundle in catalog.scenarios},
        **{(Kind.MATCH, match.match_id): match for match in catalog.matches},
    }


def save_files(store: Store, files: Collection[SourceFile]) -> list[str]:
    """Keep what can be read, masked, and return a sentence for each error in the rest.

    A manifest's errors are left out, because its submission shows them. So is a match that differs
    from the stored one with its id, since a win could otherwise take the place of a loss.
    """
    catalog = read_for_storing(files)
    refusals = []
    with store.writing() as connection:
        for (kind, key), record in records_of(catalog).items():
            if kind is Kind.MATCH and _is_another_match(connection, key, record):
                refusals.append(
                    f"The report of match '{key}' was not stored, because a different report with "
                    "that id is stored already. To replace it, remove it on the Profiles page."
                )
                continue
            _delete(connection, kind, key)
            row = {"kind": kind, "key": key, "body": record.model_dump(mode="json")}
            connection.execute(insert(arena_records), row)
    manifests = {file.path for file in files if file.role is Role.MANIFEST}
    return refusals + [
        f"{place_text(error.path, error.line)}: {error.message}"
        for error in catalog.errors
        if error.path not in manifests
    ]


def _is_another_match(connection: Connection, key: str, match: BaseModel) -> bool:
    query = select(_column.body).where(_column.kind == Kind.MATCH, _column.key == key)
    stored = connection.scalar(query)
    return stored is not None and (
        MatchReport.model_validate(stored).model_dump(mode="json") != match.model_dump(mode="json")
    )


def load(store: Store) -> Catalog:
    with store.reading() as connection:
        rows = connection.execute(select(_column.kind, _column.body).order_by(_column.key)).all()
    bodies = {kind: [row.body for row in rows if row.kind == kind] for kind in Kind}
    return Catalog(
        tuple(map(AgentManifest.model_validate, bodies[Kind.AGENT])),
        tuple(map(ScenarioBundle.model_validate, bodies[Kind.SCENARIO])),
        tuple(map(MatchReport.model_validate, bodies[Kind.MATCH])),
    )


def version(store: Store) -> tuple[int, datetime | None]:
    """Give a value that changes whenever `load` would, and is much cheaper to ask for."""
    with store.reading() as connection:
        count, newest = connection.execute(select(func.count(), func.max(_column.updated_at))).one()
    return count, newest


def remove(store: Store, records: Iterable[tuple[Kind, str]]) -> None:
    with store.writing() as connection:
        for kind, key in records:
            _delete(connection, kind, key)


def _delete(connection: Connection, kind: Kind, key: str) -> None:
    connection.execute(delete(arena_records).where(_column.kind == kind, _column.key == key))
