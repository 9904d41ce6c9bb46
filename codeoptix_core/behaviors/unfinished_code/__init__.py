"""The `unfinished-code` behavior: code that cannot load, placeholders and invented data."""

from codeoptix_core.behaviors.unfinished_code.behavior import UnfinishedCodeBehavior

__all__ = ["UnfinishedCodeBehavior"]
