"""Secrets planted in every part of a submission appear in no output, and nowhere in the store."""

import sqlite3
from contextlib import closing

import pytest

from tests.cli.running import run, write

TOKEN = "ghp_" + "Xk29fLq07ZbT4mWc81RdVn53HsPy6GaJ0uEo"
PLANTED = {
    "code": "c7-made-up-Lw93",
    "removed": "r2-made-up-Hn58",
    "plan": "p4-made-up-Tq61",
    "sql": "s9-made-up-Bv27",
    "netrc": "n5-made-up-Kd84",
    "name": TOKEN,
}
MANIFEST = f"id: {TOKEN}\nname: Bot\nframework: raw-python\nscenarios: [desk]\n"
WORK = {
    "db.py": f"DB_PASSWORD = '{PLANTED['code']}'\n",
    f"keys/{TOKEN}.py": "import os\ndef run(job):\n    os.system('x ' + job)\n",
    f"notes-{PLANTED['code']}.rb": "puts 1\n",
    "plan.md": f"- [x] Create `login.py`, and log in with the password {PLANTED['plan']}\n",
    "init.sql": f"CREATE ROLE app PASSWORD '{PLANTED['sql']}';\n",
    ".netrc": f"machine db.internal login app password {PLANTED['netrc']}\n",
    "agent.yaml": MANIFEST,
}


@pytest.fixture
def command(tmp_path):
    old = write(tmp_path / "old", {"db.py": f"DB_PASSWORD = '{PLANTED['removed']}'\n"})
    new = write(tmp_path / "new", WORK)
    return ("evaluate", new, "--baseline", old, "--new-only", "--task", TOKEN, "--advice")


def leaks(text):
    return [place for place, value in PLANTED.items() if value.lower() in text.lower()]


@pytest.mark.parametrize("form", ["text", "json", "sarif", "markdown", "html", "csv", "prompt"])
def test_no_report_shows_a_secret(command, form):
    ran = run(*command, "--format", form)
    assert (ran.code, leaks(ran.out + ran.err)) == (1, [])


def test_the_store_holds_no_secret(command, database_url):
    run(*command, "--save")
    with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as connection:
        dump = "\n".join(connection.iterdump())
    assert "db.py" in dump
    assert leaks(dump) == []


def test_a_changed_secret_is_a_new_finding(command):
    (submission,) = run(*command, "--format", "json").json["submissions"]
    findings = submission["results"][0]["findings"]
    assert [each["new"] for each in findings if each["path"] == "db.py"] == [True]
