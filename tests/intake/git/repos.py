"""Repositories made by git itself, which is the oracle for reading them."""

import os
import subprocess

from tests.intake.samples import write

ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "Agent" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "agent@example.com" for who in ("AUTHOR", "COMMITTER")},
}
OLD = "".join(f"def step{n}():\n    return {n}\n" for n in range(40))
NEW = OLD + "def last():\n    return None\n"


def git(folder, *words):
    command = ["git", "-C", str(folder), *map(str, words)]
    done = subprocess.run(command, env=os.environ | ENVIRONMENT, capture_output=True, check=True)
    return done.stdout.decode().strip()


def commit(folder, files):
    write(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", "Work")


def start(folder, files, *options):
    """`main` holds the files, and `feature` is checked out at the same commit."""
    folder.mkdir(parents=True)
    git(folder, "init", "-b", "main", *options)
    commit(folder, files)
    git(folder, "checkout", "-b", "feature")
    return folder


def branched(folder, *options):
    """`feature` edits `src/app.py`, and `main` has gone on without it."""
    start(folder, {"src/app.py": OLD, "src/util.py": "x = 1\n"}, *options)
    commit(folder, {"src/app.py": NEW})
    git(folder, "checkout", "main")
    commit(folder, {"src/later.py": "y = 2\n"})
    git(folder, "checkout", "feature")
    return folder


def touched(change):
    before = {file.path: file for file in change.baseline.files}
    now = {file.path: file for file in change.files}
    return {path for path in before | now if before.get(path) != now.get(path)}
