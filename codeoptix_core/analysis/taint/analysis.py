"""The whole program's summaries, each worked out once, when it is first needed."""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.program import Program
from codeoptix_core.analysis.taint.interpreter import Interpreter
from codeoptix_core.analysis.taint.knowledge import Callee, Knowledge, Sink, library_knowledge
from codeoptix_core.analysis.taint.methods import MethodIndex
from codeoptix_core.analysis.taint.sites import CallCheck, Place, SinkCheck, Watchers
from codeoptix_core.analysis.taint.targets import Routine, Summary
from codeoptix_core.analysis.taint.values import Value
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node

_FIELD_WRITE = rb"\.(\w+)\s*(?::[^=\n]+)?\+?=(?!=)"
_PYTHON_FIELD, _SCRIPT_FIELD = (re.compile(own + _FIELD_WRITE) for own in (b"self", b"this"))
_STACK_FRAMES = 12_000


@contextmanager
def _deep_stack() -> Iterator[None]:
    """Summaries are made on demand, so the stack is as deep as the longest chain of calls."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _STACK_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


class TaintAnalysis:
    def __init__(
        self,
        program: Program,
        watchers: Watchers,
        knowledge: Callable[[str], Knowledge] = library_knowledge,
        known_as: Callable[[Routine], str | None] | None = None,
    ) -> None:
        self.program = program
        self.watchers = watchers
        self.knowledge = knowledge
        # Names a submitted function that `knowledge` describes, which is then not run.
        self.known_as = known_as
        self.parameter_owners: dict[Node, Place] = {}
        self.imports = cache(_imported_packages)
        self.class_at = cache(self._classes)
        self.methods_named = cache(MethodIndex(program, self.class_at).named)
        self.callee = cache(self._callee)
        self._writers = cache(_field_writers)
        self._summaries: dict[Node, Summary] = {}
        # As in Tarjan's algorithm: runs in cycles still open, and the earliest that this one met.
        self._open: dict[Node, int] = {}
        self._reach = 0

    def run_file(
        self, module: Module, wanted: Callable[[Routine], bool] | None = None
    ) -> list[Summary]:
        """Run a file's top level, and each of its functions or only the wanted ones."""
        top = Summary()
        try:
            with _deep_stack():
                frame = Interpreter(self, top, module)
                frame.run(module.body)
                routines = filter(wanted, frame.defined.values())
                return [top, *filter(None, map(self.summary, routines))]
        finally:
            self._open.clear()

    def summary(self, routine: Routine) -> Summary | None:
        """Return a function's run on unknown parameters, or None from within its own cycle."""

        def run(summary: Summary) -> None:
            Interpreter(self, summary, routine.module, routine).run_as_entry()

        return self._once(routine.function, run)

    def variable(self, definition: Definition) -> Value | None:
        """Return what a file's or a class's variable was set to."""

        def run(summary: Summary) -> None:
            summary.result = Interpreter(self, summary, definition.module).evaluate(definition.node)

        found = self._once(definition.node, run)
        return found.result if found else None

    def field_values(self, owner: Definition, name: str) -> list[Value | None]:
        """Return what each method of a class and its ancestors stores in a field."""
        classes = (each for each in self.program.names.lineage(owner) if type(each) is Definition)
        writers = [routine for each in classes for routine in self._writers(each).get(name, ())]
        return [found.fields.get(name) if found else None for found in map(self.summary, writers)]

    def _once(self, key: Node, run: Callable[[Summary], None]) -> Summary | None:
        """Members of a cycle are unknown to each other, so it is no matter which runs first."""
        if key in self._open:
            self._reach = min(self._reach, self._open[key])
            return None
        if key in self._summaries:
            return self._summaries[key]
        depth, callers_reach = len(self._open), self._reach
        self._open[key] = self._reach = depth
        summary = Summary()
        run(summary)
        self._summaries[key] = summary
        is_cycle_open = self._reach < depth
        self._reach = min(callers_reach, self._reach) if is_cycle_open else callers_reach
        if is_cycle_open:
            return None
        while len(self._open) > depth:
            self._open.popitem()
        return summary

    def _callee(
        self, knowledge: Knowledge, name: str, written: str
    ) -> tuple[Callee, list[CallCheck], list[tuple[Sink, SinkCheck]]]:
        """Return what is known of a library function, and the rules that watch it."""
        known = knowledge.callee(name, written)
        sinks = [(sink, check) for sink in known.sinks for check in self.watchers.of_sink(sink)]
        return known, self.watchers.of_call(name, written), sinks

    def _classes(self, module: Module) -> dict[Node, Definition]:
        found: dict[Node, Definition] = {}
        pending = list(self.program.names.definitions(module).values())
        for definition in pending:
            if type(definition.node) is tree.Class:
                found.setdefault(definition.node, definition)
                pending += definition.members.values()
        return found


def _imported_packages(module: Module) -> frozenset[str]:
    separator = "." if module.language == "python" else "/"
    return frozenset(each.module.partition(separator)[0] for each in module.imports)


def _field_writers(owner: Definition) -> dict[str, list[Routine]]:
    found = defaultdict(list)
    field_write = _PYTHON_FIELD if owner.module.language == "python" else _SCRIPT_FIELD
    for member in owner.members.values():
        if type(method := member.node) is tree.Function:
            for name in set(field_write.findall(owner.module.source, method.start, method.end)):
                found[name.decode()].append(Routine(owner.module, method, owner))
    return found
