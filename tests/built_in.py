"""The behaviors that a review runs unless it is told otherwise."""

from codeoptix_core.behaviors.registry import BUILT_IN, create_behavior

ON_BY_DEFAULT = [name for name in BUILT_IN if create_behavior(name).is_enabled()]
