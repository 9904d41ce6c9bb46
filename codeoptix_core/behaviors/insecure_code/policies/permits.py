"""What each SQL policy or Firebase rule lets whom do, in terms that fit both."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from codeoptix_core.behaviors.insecure_code.policies import names
from codeoptix_core.behaviors.insecure_code.policies.database import (
    Database,
    Place,
    Table,
    audience_of,
)
from codeoptix_core.behaviors.insecure_code.policies.project import Policies
from codeoptix_core.formats.audience import Action, Audience
from codeoptix_core.formats.firebase import Allowance
from codeoptix_core.formats.sql.statements import Policy
from codeoptix_core.model.severity import Confidence

_FILES = "storage.objects"
_EVERYTHING = re.compile(r"/(\{\w+=\*\*\})?")


@dataclass(frozen=True, slots=True)
class Data:
    source: str  # The database or the file of rules.
    name: str  # As a message shows it.
    is_private: bool
    is_owned: bool  # Each record belongs to some user.
    is_for_staff: bool = False  # Nobody can sign up.


@dataclass(frozen=True, slots=True)
class Permit:
    data: Data
    name: str  # Empty for a Firebase rule.
    action: Action
    audience: Audience
    place: Place
    confidence: Confidence = Confidence.HIGH


def permits_of(policies: Policies) -> Iterator[Permit]:
    for root, database in policies.databases.items():
        for name, table in database.tables.items():
            is_served = database.serves(name) or name == _FILES
            if is_served and table.row_security is not False:
                yield from _of_table(root, database, name, table)
    for path, allowances in policies.firebase.items():
        for each in allowances:
            data, place = _collection(path, each), Place(path, each.line, each.line)
            yield from (Permit(data, "", action, each.audience, place) for action in each.actions)


def _collection(path: str, allowance: Allowance) -> Data:
    if _EVERYTHING.fullmatch(allowance.path):
        return Data(path, "everything that is stored", is_private=True, is_owned=True)
    parts = allowance.path.split("/")
    is_private = "public" not in parts and any(map(names.is_private_thing, parts))
    return Data(path, f"`{allowance.path}`", is_private, any(map(names.names_an_owner, parts)))


def _passes(policy: Policy, action: Action, is_of_files: bool) -> Audience:
    condition = (policy.check or policy.using) if action is Action.ADD else policy.using
    if condition is None:
        return Audience.ANYONE if policy.is_restrictive else Audience.NOBODY
    # To show only the published rows is a check. To let anyone change them is none.
    picks_rows = action is Action.READ and not (is_of_files and condition.columns <= {"bucket_id"})
    passes = condition.every_row if picks_rows else condition.callers
    return min(passes, policy.check.callers) if action is Action.CHANGE and policy.check else passes


def _limit(table: Table, action: Action, is_of_files: bool) -> Audience:
    """The most that grants and restrictive policies leave to any permissive policy."""
    limits = (
        _passes(policy, action, is_of_files)
        for policy, _ in table.policies.values()
        if policy.is_restrictive and action in policy.actions and audience_of(policy.roles)
    )
    return min([table.audience(action), *limits])


def _of_table(root: str, database: Database, name: str, table: Table) -> Iterator[Permit]:
    is_private = names.is_private_thing(name) or bool(names.private_column(name, table.columns))
    is_for_staff = database.signed_in is Audience.SOME
    rows = Data(root, f"`{names.bare(name)}`", is_private, table.is_owned, is_for_staff)
    limits = {action: _limit(table, action, name == _FILES) for action in Action}
    for key, (policy, place) in table.policies.items():
        if policy.is_restrictive:
            continue
        data = _files(database, policy, rows) if name == _FILES else rows
        if table.unrestricted_at and table.unrestricted_at.order > place.order:
            place = table.unrestricted_at
        for action in policy.actions:
            passes = _passes(policy, action, name == _FILES)
            audience = min(passes, audience_of(policy.roles), limits[action])
            if audience is Audience.SIGNED_IN:
                audience = max(audience, database.signed_in)
            yield Permit(data, key, action, audience, place, database.confidence(place))


def _files(database: Database, policy: Policy, rows: Data) -> Data:
    condition = policy.using or policy.check
    if not (condition and "bucket_id" in condition.columns and condition.texts):
        return replace(rows, name="the files of every bucket", is_private=True, is_owned=True)
    named = condition.texts & database.buckets.keys() or condition.texts - {"authenticated"}
    bucket = min(named or condition.texts)
    is_public = database.buckets[bucket][0] if bucket in database.buckets else None
    is_private = not is_public and (is_public is False or names.holds_private_files(bucket))
    return replace(rows, name=f"the files in `{bucket}`", is_private=is_private, is_owned=False)
