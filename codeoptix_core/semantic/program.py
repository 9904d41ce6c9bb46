"""A submission's code, each file parsed once, when it is first needed."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar, cast

from codeoptix_core.languages import lower
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.errors import Unanalysable
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.semantic.constants import Constants
from codeoptix_core.semantic.symbols import SymbolTable

Fact = TypeVar("Fact")


class Program:
    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self.files = {file.path: file for file in sorted(submission.files, key=lambda f: f.path)}
        self.unparsed: dict[str, str] = {}  # Files that defeated the parser, with the reason.
        self._modules: dict[str, Module] = {}
        self._facts: dict[Callable[[Program], Any], Any] = {}

    def module(self, path: str) -> Module | None:
        """Return a file's tree, or None unless it is code or a test in an analysed language."""
        if path not in self._modules:
            file = self.files.get(path)
            if file is None or not file.is_analysed or path in self.unparsed:
                return None
            try:
                self._modules[path] = lower(path, file.text, is_fragment=self._is_fragment(file))
            except Unanalysable as reason:
                self.unparsed[path] = str(reason)
        return self._modules.get(path)

    def _is_fragment(self, file: SourceFile) -> bool:
        """A patch shows a file whole only if it adds every line."""
        return self.submission.is_patch and len(file.added_lines or ()) < file.text.count("\n")

    def abandon(self, path: str, reason: str) -> None:
        """From now on, treat a file as one that could not be parsed."""
        self._modules.pop(path, None)
        self.unparsed[path] = reason

    def modules(self, role: Role | None = None) -> Iterator[Module]:
        for path, file in self.files.items():
            if role in (None, file.role) and (module := self.module(path)):
                yield module

    def shared(self, build: Callable[["Program"], Fact]) -> Fact:
        """Return `build(self)`, worked out once however many behaviors or files ask for it."""
        if build not in self._facts:
            self._facts[build] = build(self)
        return cast(Fact, self._facts[build])

    @cached_property
    def symbols(self) -> SymbolTable:
        return SymbolTable(self.files, self.module, self.submission.shares_names)

    @cached_property
    def constants(self) -> Constants:
        return Constants(self.symbols)

    @cached_property
    def baseline(self) -> "Program | None":
        return Program(self.submission.baseline) if self.submission.baseline else None
