"""Superseded by `normalizing`."""

from codeoptix_core.behaviors.normalizing import Normalizer as Finisher

__all__ = ["Finisher"]
