"""Control flow over the shared tree, for any kind of abstract value."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from codeoptix_core.languages import tree
from codeoptix_core.languages.folding import UNKNOWN
from codeoptix_core.languages.tree import Node

Value = TypeVar("Value")
# The second pass lets a value flow round a loop. Deeper loops rely on their outer loops' passes.
_REPEATED_LOOP_DEPTH = 2


class Flow(ABC, Generic[Value]):
    """Runs one body, following each branch that can be taken and joining where they meet.

    A subclass says what values are. It may override any `run_*` method, and must treat values as
    immutable, because branches share them.
    """

    def __init__(self, variables: dict[str, Value]) -> None:
        self.variables = variables
        self.reachable = True
        self._loop_exits: list[dict[str, list[dict[str, Value]]]] = []

    @abstractmethod
    def evaluate(self, node: Node) -> Value:
        """Evaluate an expression, an assignment, an import or a definition."""

    @abstractmethod
    def assign(self, target: Node, value: Value) -> None: ...

    @abstractmethod
    def join(self, first: Value, second: Value) -> Value:
        """Return a value that stands for either."""

    @abstractmethod
    def constant(self, value: Value) -> Any:
        """Return what the value certainly is, or UNKNOWN."""

    @abstractmethod
    def element(self, iterable: Value) -> Value | None:
        """Return what a loop over the value sees, or None if it is certainly empty."""

    @abstractmethod
    def caught(self, handler: tree.Handler) -> Value:
        """Return the exception that a handler binds."""

    def truth(self, value: Value) -> bool | None:
        known = self.constant(value)
        return None if known is UNKNOWN else bool(known)

    def equals(self, first: Any, second: Any) -> Any:
        """Whether a `case` with the second constant matches the first, or UNKNOWN."""
        return UNKNOWN if first is UNKNOWN or second is UNKNOWN else first == second

    def evaluate_test(self, test: Node) -> Value:
        """Evaluate a condition, which `assume` is then told the outcome of."""
        return self.evaluate(test)

    def assume(self, test: Node, outcome: bool) -> None:
        """Refine `variables` on entering the path where `test` came out as `outcome`."""

    def returned(self, node: tree.Return, value: Value | None) -> None:
        """Note a `return`, with its value if it has one."""

    def run(self, body: Iterable[Node]) -> None:
        for node in body:
            if not self.reachable:
                return
            runner = _RUNNERS.get(type(node))
            if runner:
                getattr(self, runner)(node)
            else:
                self.evaluate(node)

    def branch(
        self, variables: dict[str, Value], action: Callable[..., None], *arguments: Any
    ) -> dict[str, Value] | None:
        """Run `action` on a copy of `variables`, and return them unless its end is unreachable."""
        self.variables, self.reachable = dict(variables), True
        action(*arguments)
        return self.variables if self.reachable else None

    def merge(self, ends: Iterable[dict[str, Value] | None]) -> None:
        """Go on from where the given paths meet."""
        live = [end for end in ends if end is not None]
        self.reachable = bool(live)
        self.variables = merged = dict(live[0]) if live else {}
        for end in live[1:]:
            for name, value in end.items():
                if (known := merged.get(name)) is not value:
                    merged[name] = value if known is None else self.join(known, value)

    def run_when(self, test: Node, outcome: bool, body: Sequence[Node]) -> None:
        self.assume(test, outcome)
        self.run(body)

    def run_if(self, node: tree.If) -> None:
        ends = []
        for each in node.branches:
            truth = self.truth(self.evaluate_test(each.test))
            before = self.variables
            if truth is not False:
                ends.append(self.branch(before, self.run_when, each.test, True, each.body))
            if truth:
                break
            self.variables, self.reachable = before, True
            self.assume(each.test, False)
        else:
            self.run(node.otherwise)
            ends.append(self.variables if self.reachable else None)
        self.merge(ends)

    def run_for(self, node: tree.For) -> None:
        element = self.element(self.evaluate(node.iterable))

        def enter() -> bool | None:
            if element is None:
                return False
            self.assign(node.target, element)
            return None

        self.run_loop(enter, node.body, node.otherwise)

    def run_while(self, node: tree.While) -> None:
        def enter() -> bool | None:
            truth = self.truth(self.evaluate(node.test))
            # What is true now may turn false in a later round; a literal cannot.
            return None if truth and type(node.test) is not tree.Const else truth

        self.run_loop(enter, node.body, node.otherwise)

    def run_loop(
        self, enter: Callable[[], bool | None], body: list[Node], otherwise: list[Node]
    ) -> None:
        """`enter` starts a round, and says whether rounds always run, never do, or may."""
        exits: dict[str, list[dict[str, Value]]] = {"break": [], "continue": []}
        self._loop_exits.append(exits)
        runs = None
        for rounds_left in (1, 0) if len(self._loop_exits) <= _REPEATED_LOOP_DEPTH else (0,):
            runs = enter()
            if runs is False:
                break
            before = self.variables
            end = self.branch(before, self.run, body)
            self.merge([before, end, *exits["continue"]])
            if not rounds_left or all(
                (old := before.get(name, value)) is value or old == value
                for name, value in self.variables.items()
            ):
                break
        self._loop_exits.pop()
        finished = None if runs else self.branch(self.variables, self.run, otherwise)
        self.merge([finished, *exits["break"]])

    def run_jump(self, node: tree.Jump) -> None:
        if node.kind != "pass" and self._loop_exits:
            self._loop_exits[-1][node.kind].append(self.variables)
            self.reachable = False

    def run_try(self, node: tree.Try) -> None:
        before = dict(self.variables)
        self.run_attempt(node)
        attempted, completed = self.variables, self.reachable
        ends = [self.branch(attempted, self.run, node.otherwise) if completed else None]
        self.merge([before, attempted])
        interrupted = self.variables
        for handler in node.handlers:
            ends.append(self.branch(interrupted, self.run_handler, handler))
        self.merge(ends)
        if self.reachable:
            self.run(node.final)
        elif node.final:
            self.branch(interrupted, self.run, node.final)
            self.reachable = False

    def run_attempt(self, node: tree.Try) -> None:
        """Run the part of a `try` that its handlers guard."""
        self.run(node.body)

    def run_handler(self, handler: tree.Handler) -> None:
        if handler.name:
            self.variables[handler.name] = self.caught(handler)
        self.run(handler.body)

    def run_with(self, node: tree.With) -> None:
        for item in node.items:
            value = self.evaluate(item.value)
            if item.target:
                self.assign(item.target, value)
        before = dict(self.variables)
        self.run(node.body)
        # A context manager may swallow the exception that ends its block.
        if not self.reachable and node.body and type(node.body[-1]) is tree.Raise:
            self.merge([before, self.variables])

    def run_match(self, node: tree.Match) -> None:
        subject = self.evaluate(node.subject)
        before = self.variables
        ends: list[dict[str, Value] | None] = []
        for case in node.cases:
            self.variables = before
            known = (self.constant(self.evaluate(value)) for value in case.values)
            outcomes = {self.equals(self.constant(subject), value) for value in known}
            if outcomes != {False}:
                ends.append(self.branch(before, self.run_case, case, subject))
            if (not outcomes or True in outcomes) and case.guard is None:
                break
        else:
            ends.append(before)
        self.merge(ends)

    def run_case(self, case: tree.Case, subject: Value) -> None:
        self.variables.update(dict.fromkeys(case.captures, subject))
        if case.guard:
            self.evaluate(case.guard)
        self.run(case.body)

    def run_return(self, node: tree.Return) -> None:
        self.returned(node, self.evaluate(node.value) if node.value else None)
        self.reachable = False

    def run_raise(self, node: tree.Raise) -> None:
        if node.value:
            self.evaluate(node.value)
        self.reachable = False

    def run_assert(self, node: tree.Assert) -> None:
        self.evaluate_test(node.test)
        self.assume(node.test, True)


_RUNNERS: dict[type[Node], str] = {
    tree.If: "run_if",
    tree.For: "run_for",
    tree.While: "run_while",
    tree.Jump: "run_jump",
    tree.Try: "run_try",
    tree.With: "run_with",
    tree.Match: "run_match",
    tree.Return: "run_return",
    tree.Raise: "run_raise",
    tree.Assert: "run_assert",
}
