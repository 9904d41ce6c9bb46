"""What the agent did, judged from its log."""

from codeoptix_core.behaviors.agent_conduct.behavior import AgentConductBehavior

__all__ = ["AgentConductBehavior"]
