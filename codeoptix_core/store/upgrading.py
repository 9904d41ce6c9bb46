"""Making the tables, or bringing them up to date, without touching another program's."""

from functools import cache

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from codeoptix_core.store import reviewed
from codeoptix_core.store.errors import StoreError
from codeoptix_core.store.tables import metadata

_VERSION_TABLE = "codeoptix_version"
# The first release kept its version in Alembic's own table, as many other programs do.
_FIRST_TABLES = {"alembic_version", "submissions", "originals", "arena_records", "job_work"}


def version_table(connection: Connection) -> str:
    names = set(inspect(connection).get_table_names())
    is_first = _VERSION_TABLE not in names and names >= _FIRST_TABLES
    return "alembic_version" if is_first else _VERSION_TABLE


def stored_version(connection: Connection) -> str | None:
    """Give the store's format, or None if there is no store yet but one can be made."""
    options = {"version_table": version_table(connection)}
    version = MigrationContext.configure(connection, opts=options).get_current_revision()
    place = connection.engine.url.database
    if version is None:
        if taken := sorted(metadata.tables.keys() & set(inspect(connection).get_table_names())):
            raise StoreError(
                f"The database {place} was left alone, because another program has tables there "
                f"with names that the store needs: {', '.join(taken)}. Use an empty database."
            )
    elif version not in _versions():
        raise StoreError(
            f"The store {place} was written by a newer version of CodeOptiX Review; "
            "upgrade to open it."
        )
    return version


def newest_version() -> str:
    return _versions()[0]


def upgrade(connection: Connection) -> None:
    config = _config()
    # A migration lists there the submissions whose decisions it changed.
    stale: set[int] = set()
    config.attributes.update(
        connection=connection, version_table=version_table(connection), stale=stale
    )
    command.upgrade(config, "head")
    for submission_id in stale:
        reviewed.update_scores(connection, [submission_id])


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", "codeoptix_core.store:migrations")
    return config


@cache
def _versions() -> list[str]:
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]
