"""A function or a view that lends its owner's rights to any client."""

import re
from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.examples import migration
from codeoptix_core.behaviors.insecure_code.policies import names
from codeoptix_core.behaviors.insecure_code.policies.database import Database, Function, Table
from codeoptix_core.behaviors.insecure_code.policies.project import Policies
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity

_REMOVE_USER = (
    "create function remove_user(who uuid) returns void language sql security definer",
    "set search_path = '' as $$ delete from auth.users where id = who $$;",
)
RULE = Rule(
    id="row-security-bypass",
    title="Row-level security is bypassed",
    severity=Severity.HIGH,
    cwe=(862, 250),
    reason=(
        "A `SECURITY DEFINER` function, or a view without `security_invoker`, runs with its "
        "owner's rights. No policy holds back a client who calls it."
    ),
    fix=(
        "Check `auth.uid()` inside it, run it with the caller's rights, or revoke it from "
        "`public`, `anon` and `authenticated`."
    ),
    bad=(
        migration(*_REMOVE_USER),
        migration("create view people as select id, email from auth.users;"),
    ),
    good=(
        migration(
            *_REMOVE_USER, "revoke all on function remove_user from public, anon, authenticated;"
        ),
    ),
)
_ASKS_WHO_CALLS = re.compile(r"auth\.(uid|jwt|role|email)\b|current_setting|session_user")
_CALL = re.compile(r"\b(\w+)\s*\(")
_CHECK = re.compile(r"(is|has|can|assert|require)_\w+")
_TABLE_USE = re.compile(r'\b(insert\s+into|update|delete\s+from|from|join)\s+([\w."]+)')
# Whoever knows such a value has shown a right to the record.
_PROOF = re.compile(r"token|secret|code|hash|key")


def check_policies(policies: Policies) -> Iterator[Finding]:
    for database in policies.databases.values():
        checks = {
            name.partition(".")[2]
            for name, function in database.functions.items()
            if _ASKS_WHO_CALLS.search(function.definition.body)
        }
        for name, function in database.functions.items():
            if function.runs_as_owner and database.serves(name) and function.audience():
                yield from _of_function(database, name, function, checks)
        for name, table in database.tables.items():
            if table.runs_as_owner and database.serves(name) and table.audience():
                yield from _of_view(database, name, table)


def _of_function(
    database: Database, name: str, function: Function, checks: set[str]
) -> Iterator[Finding]:
    body, subject = function.definition.body, f"`{names.bare(name)}` runs with its owner's rights"
    is_checked = _ASKS_WHO_CALLS.search(body) or any(
        call in checks or (_CHECK.fullmatch(call) and f"public.{call}" not in database.functions)
        for call in _CALL.findall(body)
    )
    is_callable = function.definition.returns not in ("trigger", "event_trigger")
    if is_callable and not is_checked and (harm := _harm(database, function)):
        is_proved = any(map(_PROOF.search, function.definition.parameters))
        yield RULE.finding(
            f"{subject} and never asks who calls it, so any client can {harm}.",
            confidence=Confidence.LOW if is_proved else database.confidence(function.place),
            anchor=name,
            **function.place.marked(),
        )
    elif not function.fixes_search_path:
        yield RULE.finding(
            f"{subject}, and lets its caller choose the `search_path`.",
            severity=Severity.LOW,
            confidence=Confidence.LOW,
            cwe=(426,),
            fix="Add `set search_path = ''`, and name each table with its schema.",
            anchor=f"{name} search_path",
            group="search_path",
            **function.place.marked(),
        )


def _harm(database: Database, function: Function) -> str | None:
    definition = function.definition
    if set(re.findall(r"\bexecute\s+(\w+)", definition.body)) & set(definition.parameters):
        return "run any SQL"
    for verb, written in _TABLE_USE.findall(definition.body):
        name = ".".join(["public", *written.replace('"', "").split(".")][-2:])
        table = database.tables.get(name)
        columns = table.columns if table else set()
        column = "email" if name == "auth.users" else names.private_column(name, columns)
        if verb in ("from", "join"):
            gives_rows = definition.returns in ("record", "json", "jsonb", name.partition(".")[2])
            if (
                column
                and gives_rows
                and re.search(rf"\b{re.escape(column)}\b|(select |\.)\*", definition.body)
            ):
                return f"read `{column}` from `{names.bare(name)}`"
        # With no parameters it is housekeeping, and a counter or a log is harmless.
        elif definition.parameters and (
            any(map(names.names_a_privilege, columns))
            or ((column or names.is_private_thing(name)) and not name.endswith(("log", "logs")))
            or (table and table.is_owned and verb.startswith("delete"))
        ):
            return f"change `{names.bare(name)}`"
    return None


def _of_view(database: Database, name: str, table: Table) -> Iterator[Finding]:
    view = table.view
    if view is None or view.asks_who_calls:
        return
    for source in sorted(view.tables):
        under = database.tables.get(source)
        if source == "auth.users" or (under and under.row_security):
            held = under.columns if under and source != "auth.users" else {"email", "phone"}
            if column := names.private_column(
                source, held if "*" in view.columns else held & view.columns
            ):
                yield RULE.finding(
                    f"The view `{names.bare(name)}` shows clients `{column}` from every row of "
                    f"`{names.bare(source)}`.",
                    confidence=database.confidence(table.place),
                    anchor=name,
                    **table.place.marked(),
                )
                return
