"""A test as it was found, and the blocks around it."""

from __future__ import annotations

from dataclasses import dataclass, field

from codeoptix_core.analysis.names import Definition
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node

DEAD_BRANCH = "the code that defines it never runs"


@dataclass(slots=True, eq=False)
class Suite:
    """A file, a class or a `describe` block."""

    module: Module
    parent: Suite | None = None
    title: str = ""
    owner: Definition | None = None  # The class, for a test that is a method.
    # What a block inside a file declares. None stands for a value that is not written there.
    bindings: dict[str, Node | None] = field(default_factory=dict)
    hooks: list[Node] = field(default_factory=list)  # Functions that run around every test.
    statements: list[Node] = field(default_factory=list)  # What runs once, as the block is read.
    decorators: list[Node] = field(default_factory=list)
    is_skipped: bool = False
    is_focused: bool = False

    def chain(self) -> list[Suite]:
        """Return this suite and those around it, innermost first."""
        return [self, *(self.parent.chain() if self.parent else ())]


@dataclass(slots=True, eq=False)
class TestCase:
    suite: Suite
    title: str
    node: Node  # Where it stands.
    function: tree.Function
    # Decorators, options and tables of cases.
    decorators: list[Node] = field(default_factory=list)
    is_skipped: bool = False
    is_focused: bool = False
    left_out: str = ""  # Why the runner never gets to it, apart from a skip.
    is_script: bool = False  # The loose statements of a file, taken as one test.

    @property
    def module(self) -> Module:
        return self.suite.module

    @property
    def name(self) -> str:
        titles = [suite.title for suite in reversed(self.suite.chain()) if suite.title]
        return ("." if self.module.language == "python" else " › ").join([*titles, self.title])


def function_of(body: list[Node], at: Node) -> tree.Function:
    """Wrap statements as a function that takes nothing."""
    return tree.Function(at.start, at.end, "", [], [], body)
