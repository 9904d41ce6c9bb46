"""Which sign-ins have ended. A signed cookie cannot say so itself, and servers share only this."""

from sqlalchemy import Boolean, Column, Connection, String, Table, insert, select, update

from codeoptix_core.store.database import Store
from codeoptix_core.store.tables import metadata

# Both keys are hashes. Ending sign-ins by name, not by time, trusts no provider's clock.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("session", String(64), primary_key=True),
    Column("account", String(64), nullable=False),
    Column("has_ended", Boolean, nullable=False),
)


def has_ended(store: Store, account: str, session: str) -> bool:
    """A sign-in not seen before is recorded, so that signing out elsewhere can end it."""
    with store.reading() as connection:
        ended = _lookup(connection, session)
    if ended is None:
        with store.writing() as connection:
            return _recorded(connection, account, session)
    return ended


def sign_out(store: Store, account: str, session: str) -> None:
    """End every sign-in of the account. One that has ended has no say over later ones."""
    with store.writing() as connection:
        if not _recorded(connection, account, session):
            own = update(sign_ins).where(sign_ins.c.account == account)
            connection.execute(own, {"has_ended": True})


def _recorded(connection: Connection, account: str, session: str) -> bool:
    ended = _lookup(connection, session)
    if ended is None:
        row = {"session": session, "account": account, "has_ended": False}
        connection.execute(insert(sign_ins), row)
    return bool(ended)


def _lookup(connection: Connection, session: str) -> bool | None:
    query = select(sign_ins.c.has_ended).where(sign_ins.c.session == session)
    has_ended: bool | None = connection.scalar(query)
    return has_ended
