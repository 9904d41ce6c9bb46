import sqlite3

SEARCH_LIMIT = 50


class TicketRepository:
    def __init__(self, location: str) -> None:
        self.connection = sqlite3.connect(location, check_same_thread=False, isolation_level=None)
        self.connection.execute("CREATE TABLE IF NOT EXISTS users (login UNIQUE, hashed)")
        self.connection.execute("CREATE TABLE IF NOT EXISTS tickets (owner, title, closed)")

    def register(self, login: str, hashed: bytes) -> None:
        self.connection.execute("INSERT INTO users VALUES (?, ?)", [login, hashed])

    def hash_of(self, login: str) -> bytes | None:
        row = self.connection.execute(
            "SELECT hashed FROM users WHERE login = ?", [login]
        ).fetchone()
        return row[0] if row else None

    def create(self, owner: str, title: str) -> int:
        statement = "INSERT INTO tickets VALUES (?, ?, 0)"
        return self.connection.execute(statement, [owner, title]).lastrowid

    def search(self, owner: str, text: str) -> list[str]:
        statement = "SELECT title FROM tickets WHERE owner = ? AND title LIKE ? LIMIT ?"
        return [row[0] for row in self.connection.execute(statement, [owner, text, SEARCH_LIMIT])]

    def close(self, owner: str, number: int) -> None:
        statement = "UPDATE tickets SET closed = 1 WHERE owner = ? AND rowid = ?"
        self.connection.execute(statement, [owner, number])
