"""What a behavior reports beside its findings: the plan's items, each test, and coverage."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from codeoptix_core.model.finding import Location


class ItemVerdict(StrEnum):
    FOUND = "found"
    MOVED = "moved"
    MISSING = "missing"
    STUB = "stub"
    UNWIRED = "unwired"
    MISMATCH = "mismatch"
    NOT_CHECKABLE = "not-checkable"


@dataclass(frozen=True, slots=True)
class PlanItem:
    path: str
    line: int
    text: str
    verdict: ItemVerdict
    evidence: tuple[Location, ...] = ()
    reason: str = ""
    ticked: bool | None = None  # None for an item with no checkbox.

    @property
    def is_false_claim(self) -> bool:
        """Whether it is ticked as done, and is not."""
        excused = (ItemVerdict.FOUND, ItemVerdict.MOVED, ItemVerdict.NOT_CHECKABLE)
        return bool(self.ticked) and self.verdict not in excused


class Strength(StrEnum):
    EFFECTIVE = "effective"
    WEAK = "weak"
    VACUOUS = "vacuous"


@dataclass(frozen=True, slots=True)
class RatedTest:
    path: str
    line: int
    name: str
    strength: Strength
    reason: str


@dataclass(frozen=True, slots=True)
class FileCoverage:
    """Lines from a coverage report if `measured`; otherwise functions that tests seem to reach."""

    path: str
    covered: int
    total: int
    measured: bool


class RouteState(StrEnum):
    """In the order in which a reviewer should look."""

    FLAGGED = "flagged"
    OPEN = "open"
    UNKNOWN = "unknown"
    PUBLIC = "public"
    GUARDED = "guarded"


@dataclass(frozen=True, slots=True)
class RouteAccess:
    """An entry point, what guards it, and the data that it reads and changes."""

    path: str
    line: int
    methods: tuple[str, ...]
    name: str  # A URL, or the name of an action or a procedure.
    state: RouteState
    guards: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    note: str = ""

    def masked(self, hide: Callable[[str], str]) -> "RouteAccess":
        return replace(
            self,
            name=hide(self.name),
            guards=tuple(map(hide, self.guards)),
            reads=tuple(map(hide, self.reads)),
            changes=tuple(map(hide, self.changes)),
            note=hide(self.note),
        )


@dataclass(frozen=True, slots=True)
class Details:
    summary: str = ""  # One sentence: what was checked, or why nothing could be.
    plan_items: tuple[PlanItem, ...] = ()
    tests: tuple[RatedTest, ...] = ()
    coverage: tuple[FileCoverage, ...] = ()
    caveat: str = ""  # A limit of the score, which the verdict's reasons repeat.
    is_silent: bool = False  # It lacked an input that is optional, which needs no warning.
    routes: tuple[RouteAccess, ...] = ()
