"""The state in which a database is left once its scripts have run."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from codeoptix_core.behaviors.insecure_code.policies import names
from codeoptix_core.formats.audience import ALL_ACTIONS, Action, Audience
from codeoptix_core.formats.sql import statements as sql
from codeoptix_core.formats.sql.statements import Kind
from codeoptix_core.model.severity import Confidence

Grants = dict[str, frozenset[Action]]
# Supabase gives its two client roles everything that is made in the schema `public`.
_CLIENTS: Grants = {"anon": ALL_ACTIONS, "authenticated": ALL_ACTIONS}
_MOST_MARKED_LINES = 20


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int
    end_line: int
    order: int = 0  # A later statement has a greater one.

    def marked(self) -> dict[str, Any]:
        end_line = min(self.end_line, self.line + _MOST_MARKED_LINES)
        return {"path": self.path, "line": self.line, "end_line": end_line}


@dataclass
class Securable:
    place: Place  # The statement that last made it, or changed whose rights it runs with.
    grants: Grants
    runs_as_owner: bool = False

    def audience(self, action: Action = Action.READ) -> Audience:
        granted = {role for role, actions in self.grants.items() if action in actions}
        return audience_of(granted)


@dataclass
class Table(Securable):
    columns: set[str] = field(default_factory=set)
    refers_to_users: bool = False
    row_security: bool | None = None  # None if it was made elsewhere.
    policies: dict[str, tuple[sql.Policy, Place]] = field(default_factory=dict)
    triggers: set[str] = field(default_factory=set)
    view: sql.View | None = None
    unrestricted_at: Place | None = None  # Where a restrictive policy was last dropped or altered.

    @property
    def is_owned(self) -> bool:
        return self.refers_to_users or any(map(names.names_an_owner, self.columns))


@dataclass
class Function(Securable):
    definition: sql.Function = field(kw_only=True)
    fixes_search_path: bool = False


def audience_of(roles: set[str] | frozenset[str]) -> Audience:
    if roles & {"public", "anon"}:
        return Audience.ANYONE
    return Audience.SIGNED_IN if "authenticated" in roles else Audience.NOBODY


class Database:
    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        self.functions: dict[str, Function] = {}
        self.buckets: dict[str, tuple[bool, Place]] = {}  # Whether each is public.
        self.served_schemas = {"public"}
        self.is_served = False  # Whether clients query it themselves, as they do on Supabase.
        self.signed_in = Audience.SIGNED_IN  # Who can get the role `authenticated`.
        self._unknown_until = -1
        self._defaults: dict[tuple[Kind, str], Grants] = defaultdict(dict)
        self._defaults[Kind.TABLE, "public.*"] = dict(_CLIENTS)
        self._defaults[Kind.TABLE, "storage.*"] = dict(_CLIENTS)
        self._defaults[Kind.FUNCTION, "public.*"] = {"public": ALL_ACTIONS, **_CLIENTS}

    def serves(self, name: str) -> bool:
        return self.is_served and name.partition(".")[0] in self.served_schemas

    def confidence(self, place: Place) -> Confidence:
        """A statement that was built at run time may have mended anything before it."""
        return Confidence.LOW if place.order < self._unknown_until else Confidence.HIGH

    def run(self, statement: sql.Statement, place: Place) -> None:
        match statement:
            case sql.Columns():
                table = self._table(statement.table, place)
                table.columns.update(statement.names)
                table.refers_to_users |= statement.refers_to_users
                if statement.is_new_table and table.row_security is None:
                    table.row_security, table.place = False, place
            case sql.RowSecurity():
                table = self._table(statement.table, place)
                table.row_security, table.place = statement.is_on, place
            case sql.Policy():
                self._set_policy(statement, place)
            case sql.View():
                self._table(statement.name, place).view = statement
            case sql.Function(name=name):
                earlier = self.functions.get(name)
                grants = earlier.grants if earlier else self._first_grants(Kind.FUNCTION, name)
                self.functions[name] = Function(place, grants, definition=statement)
            case sql.Rights():
                self._set_rights(statement, place)
            case sql.Trigger():
                self._table(statement.table, place).triggers.add(statement.function)
            case sql.Grant():
                self._grant(statement)
            case sql.Move():
                self._move(statement, place)
            case sql.Bucket():
                for name in list(self.buckets) if statement.name == "*" else [statement.name]:
                    self.buckets[name] = statement.is_public, place
            case sql.Dynamic():
                self._unknown_until = place.order

    def _first_grants(self, kind: Kind, name: str) -> Grants:
        return dict(self._defaults[kind, f"{name.partition('.')[0]}.*"])

    def _table(self, name: str, place: Place) -> Table:
        if name not in self.tables:
            self.tables[name] = Table(place, self._first_grants(Kind.TABLE, name))
        return self.tables[name]

    def _all(self, kind: Kind) -> dict[str, Any]:
        return self.functions if kind is Kind.FUNCTION else self.tables

    def _set_policy(self, policy: sql.Policy, place: Place) -> None:
        table = self._table(policy.table, place)
        if not policy.actions:
            if policy.name not in table.policies:
                return
            old = table.policies[policy.name][0]
            using, check = policy.using or old.using, policy.check or old.check
            policy = replace(old, roles=policy.roles or old.roles, using=using, check=check)
            if policy.is_restrictive:
                table.unrestricted_at = place
        table.policies[policy.name] = policy, place

    def _set_rights(self, rights: sql.Rights, place: Place) -> None:
        if changed := self._all(rights.kind).get(rights.name):
            if rights.runs_as_owner is not None:
                changed.runs_as_owner, changed.place = rights.runs_as_owner, place
            if rights.fixes_search_path:
                changed.fixes_search_path = True

    def _grant(self, grant: sql.Grant) -> None:
        known = self._all(grant.kind)
        for name in grant.names:
            if grant.is_default:
                affected = [self._defaults[grant.kind, name]]
            elif name.endswith(".*"):
                affected = [each.grants for key, each in known.items() if key.startswith(name[:-1])]
            else:
                affected = [known[name].grants] if name in known else []
            for grants in affected:
                for role in grant.roles:
                    held = grants.get(role, frozenset())
                    grants[role] = held | grant.actions if grant.is_given else held - grant.actions

    def _move(self, move: sql.Move, place: Place) -> None:
        table = self._table(move.table, place) if move.kind is Kind.POLICY else None
        known = table.policies if table else self._all(move.kind)
        moved = known.pop(move.name, None)
        if moved and move.new_name:
            known[move.new_name] = moved
        elif moved and table and moved[0].is_restrictive:
            table.unrestricted_at = place
