"""A table that clients can query, with no row-level security."""

from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.examples import migration
from codeoptix_core.behaviors.insecure_code.policies import names
from codeoptix_core.behaviors.insecure_code.policies.project import Policies
from codeoptix_core.formats.audience import Action
from codeoptix_core.model.finding import Example, Finding, Rule
from codeoptix_core.model.severity import Severity

_NOTES = "create table notes (id uuid, user_id uuid, body text);"
RULE = Rule(
    id="row-security-off",
    title="Row-level security is off",
    severity=Severity.HIGH,
    cwe=(862, 284),
    reason=(
        "Supabase serves the table to whoever has the public key. Without row-level security no "
        "policy applies, so every row is open."
    ),
    fix="Run `alter table ... enable row level security`, and add a policy for each use.",
    bad=(migration(_NOTES),),
    good=(
        migration(_NOTES, "alter table notes enable row level security;"),
        Example({"server/schema.sql": f"{_NOTES}\n"}),
    ),
)


def check_policies(policies: Policies) -> Iterator[Finding]:
    for database in policies.databases.values():
        for name, table in database.tables.items():
            if table.row_security is not False:
                continue
            actions = {action for action in Action if table.audience(action)}
            is_private = names.is_private_thing(name) or names.private_column(name, table.columns)
            is_harmful = actions - {Action.READ} or (actions and (is_private or table.is_owned))
            if database.serves(name) and is_harmful:
                outcome = "clients can reach every row"
            elif table.policies:
                outcome = "its policies do nothing"
            else:
                continue
            yield RULE.finding(
                f"Row-level security is off for `{names.bare(name)}`, so {outcome}.",
                confidence=database.confidence(table.place),
                anchor=name,
                group=table.place.path,
                **table.place.marked(),
            )
