import os
import sqlite3

db = sqlite3.connect(os.getenv("HELPDESK_DB", ":memory:"), check_same_thread=False)
db.execute("CREATE TABLE IF NOT EXISTS users (login, digest)")
db.execute("CREATE TABLE IF NOT EXISTS tickets (id INTEGER PRIMARY KEY, owner, title, status)")


def write(statement, *values):
    with db:
        return db.execute(statement, values).lastrowid


def has_user(login, digest):
    found = db.execute("SELECT 1 FROM users WHERE login = ? AND digest = ?", (login, digest))
    return found.fetchone() is not None


def find_tickets(words):
    query = f"SELECT id, title, status FROM tickets WHERE title LIKE '%{words}%' LIMIT 50"
    return db.execute(query).fetchall()
