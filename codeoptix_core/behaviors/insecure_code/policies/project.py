"""Finds a submission's policies, and runs each database's scripts in order."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from codeoptix_core.behaviors.insecure_code.policies.database import Database, Place
from codeoptix_core.formats.audience import Audience
from codeoptix_core.formats.firebase import Allowance, is_rules_file, read_rules
from codeoptix_core.formats.sql import read_sql
from codeoptix_core.formats.sql.splitting import split
from codeoptix_core.formats.sql.statements import Columns, Script
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

PolicyFile = Script | tuple[Allowance, ...]
_UNDOES = re.compile(r"(?i)(^|[/._-])(down|rollbacks?|revert|undo)(\.\w+$|/)|(^|/)rollback[_-]")
_MIGRATION = re.compile(r"(?i)(^|/)(migrations?|drizzle)/|(^|/)v?\d[^/]*$")
_SUPABASE_SQL = re.compile(r'(?i)\bauth"?\."?(uid|jwt|users)\b|\bto\s+"?(anon|authenticated)\b')
_SUPABASE_QUERY = re.compile(r"""\.(?:from_?|table)\(\s*["'`](\w+)["'`]\s*\)""")


@dataclass(frozen=True)
class Policies:
    """Each part is keyed by where it lies. `before` is the same for the baseline."""

    databases: Mapping[str, Database]
    firebase: Mapping[str, tuple[Allowance, ...]]
    before: "Policies | None" = None


def read_policy_file(file: SourceFile) -> PolicyFile | None:
    if file.role is Role.TEST:
        return None
    if file.is_sql:
        return read_sql(file.text)
    return read_rules(file.path, file.text) if is_rules_file(file.path, file.text) else None


def policies_of(program: Program, read: Mapping[str, PolicyFile]) -> Policies:
    before = None
    if read and (baseline := program.baseline):
        earlier = {}
        for path, file in baseline.files.items():
            is_same = path in read and program.files[path].text == file.text
            if found := read[path] if is_same else read_policy_file(file):
                earlier[path] = found
        before = policies_of(baseline, earlier)
    roots = {_root(path) for path in program.files if "supabase/" in path}
    scripts: dict[str, dict[str, Script]] = defaultdict(dict)
    for path, script in read.items():
        if isinstance(script, Script) and not _UNDOES.search(path):
            scripts[max(filter(path.startswith, roots), key=len, default="")][path] = script
    databases = {root: _database(program, root, each) for root, each in scripts.items()}
    rules = {path: each for path, each in read.items() if isinstance(each, tuple)}
    return Policies(databases, rules, before)


def _root(path: str) -> str:
    """The folder of a Supabase project. Client code is often in a folder of that name too."""
    root, _, rest = path.rpartition("supabase/")
    return root if rest.startswith(("migrations/", "config.toml")) else ""


def _order(path: str, script: Script) -> tuple[int, str]:
    """A loose script that makes tables comes before the migrations, and any other after them."""
    statements = (step.statement for step in script.steps)
    makes_tables = any(isinstance(each, Columns) and each.is_new_table for each in statements)
    stage = 1 if _MIGRATION.search(path) else 0 if makes_tables else 2
    return stage, re.sub(r"\d+", lambda number: number[0].zfill(20), path)


def _database(program: Program, root: str, scripts: Mapping[str, Script]) -> Database:
    database, order = Database(), count()
    for path in sorted(scripts, key=lambda path: _order(path, scripts[path])):
        for step in scripts[path].steps:
            database.run(step.statement, Place(path, step.line, step.end_line, next(order)))
    # Supabase makes `auth.users` itself, so a script that does is for another database.
    has_own_users = (users := database.tables.get("auth.users")) and users.columns
    database.is_served = (
        any("supabase" in path.lower() for path in scripts)
        or (not has_own_users and any(_names_supabase(program.files[path]) for path in scripts))
        or _is_queried_through_supabase(program, database)
    )
    if settings := program.files.get(f"{root}supabase/config.toml"):
        _configure(database, settings, next(order))
    return database


def _names_supabase(file: SourceFile) -> bool:
    """Its roles and its schema count in code, and not in a comment or a string."""
    pieces = split(file.text) if _SUPABASE_SQL.search(file.text) else ()
    return any(_SUPABASE_SQL.search(piece.code) for piece in pieces)


def _is_queried_through_supabase(program: Program, database: Database) -> bool:
    texts = (file.text for file in program.files.values() if file.is_analysed)
    names = (name for text in texts if "supabase" in text for name in _SUPABASE_QUERY.findall(text))
    return any(f"public.{name}" in database.tables for name in names)


def _section(settings: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}


def _configure(database: Database, file: SourceFile, order: int) -> None:
    try:
        settings = tomllib.loads(file.text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return  # Supabase would refuse it too, so its defaults are the best guess.
    api, auth = _section(settings, "api"), _section(settings, "auth")
    if api.get("enabled") is False:
        database.served_schemas = set()
    elif isinstance(api.get("schemas"), list):
        database.served_schemas = set(map(str, api["schemas"]))
    if auth.get("enable_anonymous_sign_ins") is True:
        database.signed_in = Audience.ANYONE
    elif auth.get("enable_signup") is False:
        database.signed_in = Audience.SOME
    for name in _section(settings, "storage", "buckets"):
        header = re.search(rf"(?m)^\[storage\.buckets\.\W?{re.escape(name)}\W?\]", file.text)
        line = file.text.count("\n", 0, header.start() if header else 0) + 1
        is_public = _section(settings, "storage", "buckets", name).get("public") is True
        database.buckets[name] = is_public, Place(file.path, line, line, order)
