"""A zip or tar file that is given as a submission."""

import re

from codeoptix_core.intake.budget import Budget
from codeoptix_core.intake.entries import tidy
from codeoptix_core.intake.loading import load
from codeoptix_core.intake.packed import list_archive
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import SourceFile

__all__ = ["ARCHIVE_SUFFIX", "list_archive", "read_archive"]

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tar\.gz|tgz|7z|rar|tar\.bz2|tar\.xz)$", re.IGNORECASE)


def read_archive(name: str, content: bytes) -> list[SourceFile]:
    budget = Budget(name)
    _, entries = tidy(list_archive(name, content, budget))
    if not entries:
        raise InputError(f"{name} is an empty archive.")
    return load(name, entries, budget)
