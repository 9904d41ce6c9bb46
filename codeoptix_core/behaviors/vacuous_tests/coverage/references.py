"""What each test mentions and requests, which is where the search for reached code starts."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from codeoptix_core.behaviors.vacuous_tests.coverage.requests import Request, requests_in
from codeoptix_core.behaviors.vacuous_tests.words import (
    bare_source,
    without,
    words_and_empties,
)
from codeoptix_core.languages.testing import TestCase
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import first_offset
from codeoptix_core.model.source import Role
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.routes import routes_of


@dataclass(slots=True, eq=False)
class References:
    """One test, or the rest of its file: helpers, fixtures and tables."""

    words: set[str]
    requests: set[Request] = field(default_factory=set)


@dataclass(slots=True, eq=False)
class FileReferences:
    tests: list[References]
    rest: References


def span_of(test: TestCase) -> Node:
    return Node(first_offset(test.node), test.node.end)


def references_of(
    program: Program, module: Module, tests: Sequence[TestCase], unrun: Sequence[TestCase]
) -> FileReferences:
    source = without(bare_source(module), map(span_of, unrun))
    spans = sorted(map(span_of, tests), key=lambda span: span.start)
    is_test_file = program.files[module.path].role is Role.TEST
    found = FileReferences(
        [References(words_and_empties(source[span.start : span.end])) for span in spans],
        References(words_and_empties(without(source, spans)) if is_test_file else set()),
    )
    if routes_of(program):
        starts = [span.start for span in spans]
        for offset, request in requests_in(program.symbols, module):
            index = bisect_right(starts, offset) - 1
            is_in_test = index >= 0 and offset < spans[index].end
            if source[offset : offset + 1] != b"\0" and (is_in_test or is_test_file):
                (found.tests[index] if is_in_test else found.rest).requests.add(request)
    return found
