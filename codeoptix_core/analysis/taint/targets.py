"""Submitted code that a value can stand for, and what running it shows."""

from __future__ import annotations

from dataclasses import dataclass, field

from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.taint.sites import Hit, Place
from codeoptix_core.analysis.taint.values import CLEAN, Value
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import last_name


@dataclass(frozen=True, slots=True)
class Instance:
    of: Definition


@dataclass(frozen=True, slots=True, eq=False)
class Routine:
    """A function with what it closes over."""

    module: tree.Module
    function: tree.Function
    owner: Definition | None = None  # The class or the object that it is a method of.
    captured: tuple[dict[str, Value], ...] = ()  # Enclosing scopes, innermost first.

    @property
    def takes_self(self) -> bool:
        """Whether its first parameter is the object or the class."""
        return (
            self.owner is not None
            and self.module.language == "python"
            and type(self.owner.node) is tree.Class
            and bool(self.function.parameters)
            and not self.is_decorated("staticmethod")
        )

    @property
    def place(self) -> Place:
        return self.module.path, self.function.start

    def is_decorated(self, *names: str) -> bool:
        decorators = self.function.decorators
        return bool(decorators) and any(last_name(each) in names for each in decorators)


@dataclass(slots=True)
class Summary:
    """One run from an entry point, with every call that it followed."""

    result: Value = field(default_factory=lambda: CLEAN)
    fields: dict[object, Value] = field(default_factory=dict)  # What it left in `self`.
    hits: list[Hit] = field(default_factory=list)
    called: set[Place] = field(default_factory=set)  # The functions that it ran on real arguments.
    depends_on_caller: bool = False  # Whether what it reports depends on its arguments.
    calls_left: int = 0
    bytes_followed: int = 0
