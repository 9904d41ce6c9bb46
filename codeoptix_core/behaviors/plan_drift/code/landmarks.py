"""Lets a second walk of a file skip whatever the first found nothing in."""

from bisect import bisect_left, insort

from codeoptix_core.languages.tree import Class, Function, Node
from codeoptix_core.languages.walking import children


class Landmarks:
    def __init__(self) -> None:
        self._starts: list[int] = []

    def add(self, node: Node) -> None:
        insort(self._starts, node.start)

    def toward(self, node: Node) -> list[Node]:
        """Return the children that may hold a landmark. Decorators lie outside a definition."""
        starts = self._starts
        return [
            child
            for child in children(node)
            if bisect_left(starts, child.start) < bisect_left(starts, child.end)
            or type(child) in (Function, Class)
        ]
