"""An item in prose, read into clauses, with the code that each clause points to."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from codeoptix_core.behaviors.plan_drift.checks.layout import Layout
from codeoptix_core.behaviors.plan_drift.code.codebase import Codebase, Scope
from codeoptix_core.behaviors.plan_drift.code.index import Kind, Region
from codeoptix_core.behaviors.plan_drift.prose.clauses import (
    Action,
    Clause,
    Part,
    clauses_of,
    without_labels,
)
from codeoptix_core.behaviors.plan_drift.prose.tokens import Sort, Token
from codeoptix_core.behaviors.plan_drift.reading.item import Item

_ABOUT_TESTS = re.compile(r"(?i)^(\S+ ){0,4}?(tests?|testing)\b|^\W*property \d")
_ABOUT_DOCUMENTS = re.compile(
    r"(?i)^(\S+ ){0,4}?\W*(readme|changelog|documentation|docs|docstrings?|jsdoc|quickstart)"
    r"\b(?! (endpoint|route|model|table|api))"
)
_DOCUMENT = (".md", ".rst", ".mdx")


class Wording:
    """An item's sentences and clauses, which depend on no code."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.sentences = [without_labels(text) for text in (item.text, *item.details)]
        title, *details = map(clauses_of, self.sentences)
        # "Remove the session" under a task says what the program does, not what code must go.
        for clause in (clause for clauses in details for clause in clauses):
            if clause.action is Action.REMOVE and not clause.tokens(Sort.FILE, *Part):
                clause.parts = [(token, Part.IGNORED) for token, _ in clause.parts]
        self.clauses = [clause for clauses in (title, *details) for clause in clauses]
        if item.is_withdrawn:
            for clause in self.clauses:
                clause.parts = [(token, Part.REMOVED) for token, _ in clause.parts]
        self.text = " ".join(self.sentences)

    def files(self) -> list[Token]:
        return [token for clause in self.clauses for token in clause.tokens(Sort.FILE, *Part)]


@dataclass
class Claim:
    """One clause, set against the code."""

    clause: Clause
    wording: Wording
    code: Codebase
    layout: Layout
    inherited: list[Region] = field(default_factory=list)  # Where the item's other clauses point.

    @cached_property
    def own_files(self) -> list[Region]:
        roles = [Part.PLACE, Part.DEFINED, Part.INCLUDED]
        tokens = self.clause.tokens(Sort.FILE, *roles)
        return [Region(path) for token in tokens for path in self.layout.find(token.text).paths]

    @cached_property
    def own_places(self) -> list[Region]:
        """The named files, or failing those, the named classes and functions."""
        return self.own_files or self.named_definitions

    @cached_property
    def named_definitions(self) -> list[Region]:
        return [
            declaration.region
            for token in self.clause.tokens(Sort.SYMBOL, Part.PLACE)
            for declaration in self.code.declared(token.name, self.own_files or self.everywhere)
            if declaration.kind is not Kind.VALUE
        ]

    @property
    def places(self) -> Scope:
        return self.own_places or self.inherited

    @cached_property
    def everywhere(self) -> Scope:
        """All the code that could meet it. Tests meet only what is about tests."""
        return [*self.code.product, *(self.code.tests if self.is_about_tests else ())]

    @cached_property
    def is_about_tests(self) -> bool:
        places = [*self.own_files, *self.inherited]
        in_tests = any(region in self.code.tests for region in places)
        return in_tests or bool(_ABOUT_TESTS.match(self.wording.sentences[0]))

    @cached_property
    def is_about_documents(self) -> bool:
        if files := [token for token in self.clause.tokens(Sort.FILE) if token.is_certain]:
            return all(token.text.lower().endswith(_DOCUMENT) for token in files)
        texts = (self.clause.text(), self.wording.sentences[0])
        return not self.clause.tokens(Sort.ROUTE) and any(map(_ABOUT_DOCUMENTS.match, texts))


def claims_of(wording: Wording, code: Codebase, layout: Layout) -> list[Claim]:
    def points_to_the_work(claim: Claim) -> bool:
        return claim.clause.action is not Action.USE and not claim.is_about_documents

    clauses = [clause for clause in wording.clauses if clause.action is not Action.PROCESS]
    alone = [Claim(clause, wording, code, layout) for clause in clauses]
    shared = [place for claim in alone if points_to_the_work(claim) for place in claim.own_places]
    return [Claim(clause, wording, code, layout, shared) for clause in clauses]
