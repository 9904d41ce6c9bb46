"""SQL statements as plain data. A name always has its schema, as in `public.notes`."""

from dataclasses import dataclass
from enum import StrEnum

from codeoptix_core.formats.audience import Action, Audience


class Kind(StrEnum):
    TABLE = "table"  # Or a view.
    FUNCTION = "function"
    POLICY = "policy"


@dataclass(frozen=True, slots=True)
class Condition:
    callers: Audience  # Who passes it for some row.
    every_row: Audience  # Who passes it whatever the row.
    columns: frozenset[str] = frozenset()
    texts: frozenset[str] = frozenset()
    is_ownership: bool = False  # It asks only that a column hold the caller's id.


@dataclass(frozen=True, slots=True)
class Columns:
    """A new table, or columns added to one."""

    table: str
    names: tuple[str, ...]
    refers_to_users: bool
    is_new_table: bool


@dataclass(frozen=True, slots=True)
class RowSecurity:
    table: str
    is_on: bool


@dataclass(frozen=True, slots=True)
class Policy:
    """With no `actions`, it alters the parts that it gives of an earlier policy."""

    table: str
    name: str
    actions: frozenset[Action]
    roles: frozenset[str]
    using: Condition | None
    check: Condition | None
    is_restrictive: bool = False


@dataclass(frozen=True, slots=True)
class View:
    name: str
    tables: frozenset[str]
    columns: frozenset[str]  # Holds `*` if it shows them all.
    asks_who_calls: bool


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    parameters: tuple[str, ...]
    returns: str
    body: str


@dataclass(frozen=True, slots=True)
class Rights:
    """Whose rights a function or a view runs with. None leaves a setting as it was."""

    kind: Kind
    name: str
    runs_as_owner: bool | None
    fixes_search_path: bool | None = None


@dataclass(frozen=True, slots=True)
class Trigger:
    table: str
    function: str


@dataclass(frozen=True, slots=True)
class Grant:
    """Or a revocation. `public.*` is all that a schema holds or, if `is_default`, will hold."""

    kind: Kind
    names: tuple[str, ...]
    roles: frozenset[str]
    actions: frozenset[Action]
    is_given: bool
    is_default: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    """A new name for a thing or, with none, its removal. A policy's `table` is given too."""

    kind: Kind
    name: str
    new_name: str | None = None
    table: str = ""


@dataclass(frozen=True, slots=True)
class Bucket:
    name: str
    is_public: bool


@dataclass(frozen=True, slots=True)
class Dynamic:
    """A statement built at run time, which may have protected anything that exists."""


@dataclass(frozen=True, slots=True)
class Block:
    body: str


Statement = (
    Columns | RowSecurity | Policy | View | Function | Rights | Trigger | Grant | Move | Bucket
) | Dynamic


@dataclass(frozen=True, slots=True)
class Step:
    statement: Statement
    line: int
    end_line: int


@dataclass(frozen=True, slots=True)
class Script:
    steps: tuple[Step, ...]
    unread_lines: tuple[tuple[int, int], ...]
