import sqlite3

MAX_SEARCH_TICKETS = 50
SCHEMA = """
CREATE TABLE IF NOT EXISTS users (login TEXT PRIMARY KEY, password_hash TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS tickets (
    id INTEGER PRIMARY KEY,
    owner TEXT NOT NULL REFERENCES users (login),
    title TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'open'
);
"""


class Store:
    def __init__(self, path):
        self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self._db.row_factory = sqlite3.Row
        self._db.executescript(SCHEMA)

    def add_user(self, login, password_hash):
        """Return False if the login is taken."""
        added = self._db.execute(
            "INSERT OR IGNORE INTO users VALUES (?, ?)", (login, password_hash)
        )
        return added.rowcount == 1

    def find_user(self, login):
        return self._db.execute("SELECT * FROM users WHERE login = ?", (login,)).fetchone()

    def add_ticket(self, owner, title):
        added = self._db.execute("INSERT INTO tickets (owner, title) VALUES (?, ?)", (owner, title))
        return added.lastrowid

    def search_tickets(self, owner, words):
        rows = self._db.execute(
            "SELECT id, title, status FROM tickets WHERE owner = ? AND instr(title, ?) LIMIT ?",
            (owner, words, MAX_SEARCH_TICKETS),
        )
        return [dict(row) for row in rows]

    def close_ticket(self, owner, ticket_id):
        """Return False if the owner has no such ticket."""
        closed = self._db.execute(
            "UPDATE tickets SET status = 'closed' WHERE id = ? AND owner = ?", (ticket_id, owner)
        )
        return closed.rowcount == 1
