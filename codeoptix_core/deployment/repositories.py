"""The folder of git repositories that the operator shares with `serve --repos`."""

import os
from pathlib import Path

VARIABLE = "CODEOPTIX_REPOS"
_DEEPEST = 3


def share(folder: Path | None) -> None:
    os.environ[VARIABLE] = str(folder.resolve()) if folder else ""


def shared() -> Path | None:
    return Path(folder) if (folder := os.environ.get(VARIABLE)) else None


def under(folder: Path) -> dict[str, Path]:
    """Find the checkouts and bare repositories, by their paths. Links are not followed."""
    found = {}
    for top, folders, files in os.walk(folder):
        place = Path(top)
        parts = place.relative_to(folder).parts
        is_repository = ".git" in folders + files or ("HEAD" in files and "objects" in folders)
        if is_repository:
            found[os.fsencode("/".join(parts) or place.name).decode(errors="replace")] = place
        if is_repository or len(parts) == _DEEPEST:
            folders.clear()
    return dict(sorted(found.items()))
