"""The form in which Python callers hand over an agent's work."""

from codeoptix_core.adapters.base import AgentOutput

__all__ = ["AgentOutput"]
