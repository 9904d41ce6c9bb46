"""The `insecure-code` behavior. Each file in `rules/` is one rule."""

from codeoptix_core.behaviors.insecure_code.behavior import InsecureCodeBehavior, security_findings

__all__ = ["InsecureCodeBehavior", "security_findings"]
