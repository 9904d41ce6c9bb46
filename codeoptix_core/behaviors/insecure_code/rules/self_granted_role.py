"""A database that takes a user's role from something that the user can write."""

import re
from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.examples import migration
from codeoptix_core.behaviors.insecure_code.policies import names
from codeoptix_core.behaviors.insecure_code.policies.database import Database, Place, audience_of
from codeoptix_core.behaviors.insecure_code.policies.project import Policies
from codeoptix_core.formats.audience import Action, Audience
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="self-granted-role",
    title="Users choose their own role",
    severity=Severity.HIGH,
    cwe=(269, 807),
    reason=(
        "Users write their own `user_metadata`, and every column of a row that they may update. "
        "A role that is kept there is theirs to choose."
    ),
    fix="Keep roles in `app_metadata`, or in a table or a column that users cannot write.",
    bad=(
        migration(
            "create policy staff on reports",
            "using (auth.jwt() -> 'user_metadata' ->> 'role' = 'admin');",
        ),
    ),
    good=(
        migration(
            "create policy staff on reports",
            "using (auth.jwt() -> 'app_metadata' ->> 'role' = 'admin');",
        ),
    ),
)
_METADATA = r"(?:raw_user_meta_data|'user_metadata')\s*\)?\s*->>?\s*'(\w+)'"
_BRANCH = re.compile(
    rf"\b(?:if|elsif|when)\b[^;]{{0,200}}?{_METADATA}[^;]{{0,200}}?\bthen\b([^;]*)"
)
_POWERFUL = re.compile(r"'(super_?)?(admin|administrator|moderator|staff)'")


def check_policies(policies: Policies) -> Iterator[Finding]:
    for database in policies.databases.values():
        for message, place in (*_from_metadata(database), *_from_own_row(database)):
            confidence = database.confidence(place)
            yield RULE.finding(message, confidence=confidence, anchor=message, **place.marked())


def _from_metadata(database: Database) -> Iterator[tuple[str, Place]]:
    for name, function in database.functions.items():
        body = function.definition.body
        if "user_meta" not in body:
            continue
        keys = [key for key, then in _BRANCH.findall(body) if _POWERFUL.search(then)]
        # A choice between harmless roles, such as buyer and seller, is the user's to make.
        if not re.search(r"\b(in\s*\(|case\b)", body):
            keys += filter(names.names_a_privilege, re.findall(_METADATA, body))
        if keys:
            source = f"`{keys[0]}` in the metadata that users write"
            yield f"`{names.bare(name)}` takes a role from {source}.", function.place
    for table in database.tables.values():
        for name, (policy, place) in table.policies.items():
            if any(
                "user_metadata" in each.texts or "raw_user_meta_data" in each.columns
                for each in filter(None, (policy.using, policy.check))
            ):
                yield f"The policy `{name}` trusts the metadata that users write.", place


def _trusted_words(database: Database) -> list[set[str]]:
    """The words of each check that asks for a powerful role."""
    policies = (each for table in database.tables.values() for each, _ in table.policies.values())
    conditions = (each for policy in policies for each in (policy.using, policy.check) if each)
    checks = [{*each.columns, *each.texts} for each in conditions]
    bodies = (each.definition for each in database.functions.values())
    checks += [set(re.findall(r"\w+", each.body)) for each in bodies if each.returns == "bool"]
    return [words for words in checks if any("admin" in word for word in words)]


def _from_own_row(database: Database) -> Iterator[tuple[str, Place]]:
    trusted = set().union(*_trusted_words(database))
    for name, table in database.tables.items():
        column = min(filter(names.names_a_privilege, table.columns & trusted), default=None)
        is_of_users = re.search(r"\.(user_)?(profile|user|role|account)s?$", name)
        if not (column and is_of_users and table.row_security and database.serves(name)):
            continue
        triggers = (database.functions.get(each) for each in table.triggers)
        if any(each and column in each.definition.body for each in triggers) or any(
            policy.is_restrictive for policy, _ in table.policies.values()
        ):
            continue
        action = Action.ADD if "role" in name else Action.CHANGE
        for key, (policy, place) in table.policies.items():
            check = policy.check or policy.using
            reach = min(audience_of(policy.roles), table.audience(action))
            if action in policy.actions and check and check.is_ownership and reach > Audience.SOME:
                what = f"their own `{column}` in `{names.bare(name)}`"
                yield f"The policy `{key}` lets users set {what}.", place
