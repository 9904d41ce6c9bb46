"""One thing that a plan asks for, whatever format it was written in."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Operation:
    """An HTTP operation. A plan in prose may leave the method open."""

    method: str | None
    path: str
    bases: tuple[str, ...] = ()  # What the contract's servers put before the path.
    statuses: tuple[int, ...] = ()
    parameters: tuple[str, ...] = ()  # Of the query.
    required_fields: tuple[str, ...] = ()  # Of the request's body.
    handler: str = ""  # Its `operationId`, by which some frameworks find the function.

    def __str__(self) -> str:
        return f"{self.method or ''} {self.path}".lstrip()


@dataclass(frozen=True, slots=True)
class Item:
    """Prose, unless it is a contract's `operation` or an entry of a file tree."""

    path: str
    line: int
    text: str
    ticked: bool | None = None
    details: tuple[str, ...] = ()  # Sub-bullets, or the sentences under a requirement's title.
    context: tuple[str, ...] = ()  # The heading and the task that it stands under.
    is_withdrawn: bool = False  # What it describes must be gone.
    is_tree_entry: bool = False
    operation: Operation | None = None
