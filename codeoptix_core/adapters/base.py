"""An agent's work as the Python API takes it."""

from dataclasses import dataclass
from typing import Any


@dataclass
class AgentOutput:
    """`tests` may use the names of `code` without importing them.

    `metadata["language"]` names the language. Without it, the one that parses best is taken.
    """

    code: str
    tests: str | None = None
    traces: list[dict[str, Any]] | None = None
    metadata: dict[str, Any] | None = None
    prompt_used: str | None = None
