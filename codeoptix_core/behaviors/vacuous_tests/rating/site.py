"""One call, with its parts evaluated."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from codeoptix_core.behaviors.vacuous_tests.rating.values import Origin, Value, literal, name_of
from codeoptix_core.languages import tree

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame


@dataclass(slots=True)
class CallSite:
    node: tree.Call
    callee: Value
    arguments: list[Value]
    keywords: dict[str, Value]
    name: str  # The last part of the callee's name.
    library: str  # The whole name, if the callee comes from outside the submission.
    receiver: Value | None  # What it is a method of.

    @classmethod
    def evaluate(cls, frame: Frame, node: tree.Call) -> CallSite:
        callee = frame.evaluate(node.func)
        arguments = [*map(frame.evaluate, node.args)]
        keywords = {}
        for each in node.keywords:
            keywords[each.name or "**"] = frame.evaluate(each.value)
        library = callee.label if callee.op == "name" and type(callee.label) is str else ""
        name = name_of(callee).rpartition(".")[2]
        if callee.op in ("item", "element", "outer") and type(node.func) is tree.Name:
            name = node.func.id
        receiver = callee.parts[0] if callee.op == "attribute" else None
        return cls(node, callee, arguments, keywords, name, library, receiver)

    @property
    def inputs(self) -> list[Value]:
        return [*self.arguments, *self.keywords.values()]

    @property
    def is_on_test(self) -> bool:
        """Whether it is a method of the test's own object: `self`, `this`, or node:test's `t`."""
        return self.receiver is not None and self.receiver.op in ("self", "context")

    def named_inputs(self) -> list[Value]:
        return [
            Value("entry", parts=(literal(key), self.keywords[key]))
            for key in sorted(self.keywords)
        ]

    def result(self, frame: Frame, origin: Origin) -> Value:
        parts = (self.callee, *self.arguments, *(self.named_inputs() if self.keywords else ()))
        return Value("call", None, parts, origin, frame.trial.moment)
