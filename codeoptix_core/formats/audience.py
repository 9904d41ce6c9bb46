"""Whom a policy or a security rule lets in, and what it lets them do."""

from enum import IntEnum, StrEnum


class Audience(IntEnum):
    """Narrowest first, so that `and` is the least of its parts and `or` the greatest."""

    NOBODY = 0
    SOME = 1  # Those who pass a check, or a condition that is not understood.
    SIGNED_IN = 2
    ANYONE = 3


class Action(StrEnum):
    READ = "read"
    ADD = "add"
    CHANGE = "change"
    DELETE = "delete"


ALL_ACTIONS = frozenset(Action)
