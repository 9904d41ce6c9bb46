"""The state of one function while it is read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from codeoptix_core.behaviors.insecure_code.access.values import NOTHING, Value
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.model.finding import Location


@dataclass(slots=True)
class Frame:
    module: Module
    variables: dict[str, Value] = field(default_factory=dict)
    site: Location | None = None  # The handler's own call that led here.
    returned: Value = NOTHING
    chosen_by: Value = NOTHING  # The request's claim to a role, in a branch that tests it.

    def place(self, node: Node) -> Location:
        return self.site or Location(self.module.path, self.module.line(node))


def turns_away(body: Iterable[Node]) -> bool:
    """Whether a branch ends the request, or may do so."""
    return any(
        type(node) in (tree.Return, tree.Raise, tree.Jump)
        or (
            type(node) is tree.Call
            and re.search(
                "(?i)abort|redirect|error|status|fail|deny|forbid|send|next|found|navigate",
                last_name(node),
            )
        )
        for node in walk(body)
    )
