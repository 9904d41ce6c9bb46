"""What each test mentions and requests, which is where the call graph starts."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from codeoptix_core.analysis.program import Program
from codeoptix_core.analysis.routes import routes_of
from codeoptix_core.behaviors.vacuous_tests.coverage.requests import Request, requests_in
from codeoptix_core.behaviors.vacuous_tests.coverage.words import (
    bare_source,
    start_of,
    without,
    words_and_empties,
)
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import TestCase
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.model.source import Role


@dataclass(slots=True, eq=False)
class Passage:
    """One test, or the rest of its file: helpers, fixtures and tables."""

    words: set[str]
    requests: set[Request] = field(default_factory=set)


@dataclass(slots=True, eq=False)
class Passages:
    tests: list[Passage]
    rest: Passage


def span_of(test: TestCase) -> Node:
    return Node(start_of(test.node), test.node.end)


def passages_of(
    program: Program, module: Module, tests: Sequence[TestCase], unrun: Sequence[TestCase]
) -> Passages:
    source = without(bare_source(module), map(span_of, unrun))
    spans = sorted(map(span_of, tests), key=lambda span: span.start)
    is_test_file = program.files[module.path].role is Role.TEST
    found = Passages(
        [Passage(words_and_empties(source[span.start : span.end])) for span in spans],
        Passage(words_and_empties(without(source, spans)) if is_test_file else set()),
    )
    if routes_of(program):
        starts = [span.start for span in spans]
        for offset, request in requests_in(program.names, module):
            index = bisect_right(starts, offset) - 1
            is_in_test = index >= 0 and offset < spans[index].end
            if source[offset : offset + 1] != b"\0" and (is_in_test or is_test_file):
                (found.tests[index] if is_in_test else found.rest).requests.add(request)
    return found
