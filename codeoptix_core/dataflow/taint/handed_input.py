"""Input that a framework hands over inside an object, as tRPC does in `({ input }) => ...`."""

import re
from collections.abc import Mapping
from functools import lru_cache

from codeoptix_core.dataflow.taint.frame import TaintFrame
from codeoptix_core.dataflow.taint.taints import Origin, Taint
from codeoptix_core.dataflow.taint.values import CLEAN, TaintValue
from codeoptix_core.languages.tree import Node

_SCHEMA_FIELD = re.compile(rb"\b(\w+):\s*z\s*\.([^\n,]*)")
_PLAIN_SCHEMA = re.compile(
    rb"\b(number|int|bigint|boolean|date|enum|nativeEnum|literal|uuid|cuid2?|ulid|regex)\("
)


def member_of(frame: TaintFrame, whole: TaintValue, name: str, node: Node) -> TaintValue | None:
    """Return a member of a handler's parameter if it is input, or if a schema made it harmless."""
    taint = whole.taints[0]
    handed: Mapping[str, re.Pattern[bytes]] = frame.libraries.handed_members
    if name in handed and _is_parameter(taint) and handed[name].search(frame.module.source):
        return TaintValue((frame.taint(Origin.REQUEST, f"request.{name}", node),), f"?{name}")
    if (
        taint.root == "request.input"
        and not taint.path
        and name in _plain_fields(frame.module.source)
    ):
        return CLEAN
    return None


def _is_parameter(taint: Taint) -> bool:
    """A callback is taken to be given what it is chained to, such as `.input(schema)`."""
    return "input" in taint.calls or (taint.origin is Origin.PARAMETER and not taint.path)


@lru_cache(maxsize=8)
def _plain_fields(source: bytes) -> frozenset[str]:
    """The fields that every Zod schema of a file holds to a number, an id or a fixed choice."""
    fields = _SCHEMA_FIELD.findall(source)
    free = {name for name, schema in fields if not _PLAIN_SCHEMA.search(schema)}
    return frozenset(name.decode() for name, _ in fields if name not in free)
