"""Words a difference as a finding, with the old and the new code side by side."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from textwrap import dedent

from codeoptix_core.behaviors.vacuous_tests.tampering.data import Data
from codeoptix_core.behaviors.vacuous_tests.tampering.differences import Difference
from codeoptix_core.behaviors.vacuous_tests.tampering.edits import Edit
from codeoptix_core.behaviors.vacuous_tests.tampering.summaries import TestSummary
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.model.finding import Change, Finding, TraceStep
from codeoptix_core.model.severity import Confidence
from codeoptix_core.semantic.program import Program

MAX_SHOWN_LINES = 30
_MAX_SHOWN_VALUES = 3


def finding_of(old: TestSummary, new: TestSummary, found: Difference) -> Finding:
    test, module = new.test, new.test.module
    is_inside = test.node.start <= found.new_node.start < test.node.end
    marked = found.new_node if is_inside else test.node
    line = module.line(marked)
    places = filter(None, (datum.written_at for datum in found.come))
    trace = {
        TraceStep(home.path, home.line(node), "the new value")
        for home, node in places
        if not _holds(module, marked, home, node)
    }
    return found.rule.finding(
        f"{test.name} {found.what}{_from_to(found.gone, found.come)}.",
        confidence=found.confidence,
        path=module.path,
        line=line,
        end_line=line if marked is test.node else module.end_line(marked),
        trace=tuple(sorted(trace, key=lambda step: (step.path, step.line))[:_MAX_SHOWN_VALUES]),
        change=Change(_side(old, found.old_node, found.gone), _side(new, marked, found.come)),
        anchor=test.name,
        # One edit to a fixture or a constant bends every test that uses it.
        group=" ".join(sorted(f"{step.path}:{step.line}" for step in trace)) or None,
    )


def explained(finding: Finding, edits: Sequence[Edit]) -> Finding:
    """Turn a finding into advice if edits to the code account for it, and lead to them."""
    if not edits:
        return finding
    shown = edits[:_MAX_SHOWN_VALUES]
    steps = [TraceStep(e.path, e.line, f"{e.title} changed") for e in shown if e.line]
    verb = "was removed" if edits[0].is_gone else "changed"
    return replace(
        finding,
        message=f"{finding.message} {edits[0].title} {verb} too.",
        confidence=Confidence.LOW,
        trace=(*finding.trace, *steps),
    )


def _from_to(gone: Data, come: Data) -> str:
    before, after = ([datum.shown for datum in data] for data in (gone, come))
    if (
        not (before and after)
        or None in before + after
        or len(before + after) > 2 * _MAX_SHOWN_VALUES
    ):
        return ""
    return f": {', '.join(map(str, before))} became {', '.join(map(str, after))}"


def _holds(module: Module, node: Node, home: Module, part: Node) -> bool:
    return home is module and node.start <= part.start < node.end


def _side(summary: TestSummary, node: Node, data: Data) -> str:
    """Show a statement, below the lines that give it the changed values."""
    test = summary.test
    marks = test.decorators if node is test.node else []
    shown = excerpt(summary.program, test.module, node, marks)
    places = filter(None, (datum.written_at for datum in data))
    definitions = [excerpt(summary.program, home, part) for home, part in places]
    outside = [text for text in dict.fromkeys(definitions) if text.partition("\n")[0] not in shown]
    return "\n".join([*outside[:_MAX_SHOWN_VALUES], shown])


def excerpt(program: Program, module: Module, node: Node, marks: Iterable[Node] = ()) -> str:
    """Return whole lines, from the file: a patch's tree has lines that nobody wrote."""
    first = min(map(module.line, [node, *(marks if type(node) is tree.Function else ())]))
    last = module.end_line(node)
    lines = program.shared(_lines_by_path)(module.path)[first - 1 : last]
    return dedent("\n".join([line for line in lines if line.strip()][:MAX_SHOWN_LINES]))


def _lines_by_path(program: Program) -> Callable[[str], list[str]]:
    return cache(lambda path: program.files[path].text.split("\n"))
