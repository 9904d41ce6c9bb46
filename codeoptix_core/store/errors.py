"""What can go wrong in the store. Each message is a sentence for the user."""

from codeoptix_core.model.errors import InputError


class StoreError(InputError):
    """The store could not do what was asked, and nothing was changed."""


class NotFound(StoreError):
    """The thing asked for was deleted, or never existed."""


class Conflict(StoreError):
    """Another reviewer decided first."""


class DiskFull(StoreError):
    """There was no room to write."""


class KeyUnavailable(StoreError):
    """The key file is missing or unusable, or does not hold the key that is needed."""
