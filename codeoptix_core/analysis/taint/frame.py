"""One run of one body: its variables, what it has checked, and what it returns."""

from __future__ import annotations

import re
from abc import ABC
from typing import TYPE_CHECKING, Any

from codeoptix_core.analysis.flow import Flow
from codeoptix_core.analysis.taint import containers
from codeoptix_core.analysis.taint.guards import Implied, allowed
from codeoptix_core.analysis.taint.taints import Facts, Origin, Step, Taint, both, vetted
from codeoptix_core.analysis.taint.targets import Routine, Summary
from codeoptix_core.analysis.taint.values import Value, join
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node

if TYPE_CHECKING:
    from codeoptix_core.analysis.taint.analysis import TaintAnalysis
    from codeoptix_core.analysis.taint.entry_points import Route

# Kept among the variables, so that facts split and join with the branches.
_FACTS = "<facts>"
_NO_FACTS = Value(implies=({}, {}))
_INTERNAL_ERRORS = re.compile(
    r"(?<![\w.])(Base)?Exception\b|(Operational|Programming|Database|SQLAlchemy)Error"
    r"|(sqlite3|psycopg2?|mysql\w*|connector)\.Error"
)
_FIRST_NOTES = {
    Origin.REQUEST: "request value",
    Origin.MODEL: "a model's output",
    Origin.COMMAND_LINE: "command-line input",
    Origin.DECLARED: "named as untrusted input",
    Origin.ARCHIVE: "a name inside an archive",
    Origin.PARAMETER: "parameter",
    Origin.UNKNOWN: "value of unknown origin",
    Origin.PASSWORD: "password",
    Origin.SECRET: "secret",
    Origin.SECRET_FILE: "a file of credentials",
    Origin.ENVIRONMENT: "the whole environment",
    Origin.STACK_TRACE: "stack trace",
    Origin.ERROR: "any error is caught",
    Origin.WEAK_RANDOM: "predictable random value",
    Origin.CUSTOM: "source",
}


class Frame(Flow[Value], ABC):
    def __init__(
        self,
        analysis: TaintAnalysis,
        summary: Summary,
        module: Module,
        routine: Routine | None = None,
        caller: Frame | None = None,
    ) -> None:
        super().__init__({_FACTS: caller.variables.get(_FACTS, _NO_FACTS) if caller else _NO_FACTS})
        self.analysis = analysis
        self.summary = summary
        self.module = module
        self.routine = routine
        self.callers: tuple[Frame, ...] = (*caller.callers, caller) if caller else ()
        self.names = analysis.program.names
        self.knowledge = analysis.knowledge(module.language)
        self.imports = analysis.imports(module)
        self.is_python = module.language == "python"
        self.route: Route | None = None
        # Functions defined here, which are run on their own afterwards.
        self.defined: dict[Node, Routine] = {}
        # At each way out: the value returned, and the variables then.
        self.exits: list[tuple[Value, dict[str, Value]]] = []
        # For each `try` that is running, the input that its variables have held meanwhile.
        self.attempts: list[dict[str, Value]] = []
        self._implied: dict[Node, Implied | None] = {}

    @property
    def function_name(self) -> str:
        return self.routine.function.name if self.routine else ""

    @property
    def may_serve_requests(self) -> bool:
        """Whether the file uses a web framework, or is a fragment whose imports are missing."""
        is_fragment = not self.imports
        return is_fragment or not self.is_python or bool(self.imports & self.knowledge.frameworks)

    @property
    def facts(self) -> Facts:
        return facts_in(self.variables)

    def taint(self, origin: Origin, root: str, node: Node) -> Taint:
        return Taint(origin, root, Step(self.module, node, _FIRST_NOTES[origin]))

    def learn(self, facts: Facts) -> None:
        if not facts:
            return
        for name, value in self.variables.items():
            if value.taints or value.items:
                self.variables[name] = value.mapped(lambda taints: vetted(taints, facts))
        self.variables[_FACTS] = Value(implies=({}, both(self.facts, facts)))

    def evaluate_test(self, test: Node) -> Value:
        value = self.evaluate(test)
        self._implied[test] = value.implies
        return value

    def assume(self, test: Node, outcome: bool) -> None:
        if implied := self._implied.get(test):
            self.learn(implied[outcome])

    def run_try(self, node: tree.Try) -> None:
        self.attempts.append({})
        super().run_try(node)
        self.attempts.pop()

    def run_handler(self, handler: tree.Handler) -> None:
        for name, value in self.attempts[-1].items():
            self.variables[name] = join(self.variables.get(name, value), value)
        super().run_handler(handler)

    def run_case(self, case: tree.Case, subject: Value) -> None:
        if subject.taints and case.values and all(type(v) is tree.Const for v in case.values):
            self.learn(allowed(subject))
        super().run_case(case, subject)

    def join(self, first: Value, second: Value) -> Value:
        return join(first, second)

    def constant(self, value: Value) -> Any:
        return value.const

    def element(self, iterable: Value) -> Value:
        is_dict = iterable.shape == "dict" and self.is_python
        return containers.keys(iterable) if is_dict else containers.contents(iterable)

    def caught(self, handler: tree.Handler) -> Value:
        caught = self.module.text(handler.caught) if handler.caught else "Exception"
        is_internal = self.may_serve_requests and _INTERNAL_ERRORS.search(caught)
        taints = (self.taint(Origin.ERROR, handler.name or "", handler),) if is_internal else ()
        return Value(taints, "exception")


def facts_in(variables: dict[str, Value]) -> Facts:
    implied = variables.get(_FACTS, _NO_FACTS).implies
    return implied[True] if implied else {}
