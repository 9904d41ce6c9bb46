"""Everything that one command or upload brought."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission


@dataclass(frozen=True, slots=True)
class Unread:
    """A path, row or folder that gave no submission. `message` names it and the cause."""

    name: str
    message: str


@dataclass(frozen=True, slots=True)
class Batch:
    submissions: tuple[Submission, ...] = ()
    unread: tuple[Unread, ...] = ()
    # For the Profiles page: manifests, scenarios and match reports, by their paths in the upload.
    beside: tuple[SourceFile, ...] = ()

    @classmethod
    def join(cls, batches: Iterable[Batch]) -> Batch:
        parts = list(batches)
        return cls(
            tuple(submission for part in parts for submission in part.submissions),
            tuple(unread for part in parts for unread in part.unread),
            tuple(file for part in parts for file in part.beside),
        )
