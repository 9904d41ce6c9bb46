"""Finding a module by its path when the roots of the search path are not known."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping


class PathIndex:
    """A stem is the path that an import spells: no suffix, and a folder for its index file."""

    def __init__(self, paths_by_stem: Mapping[str, str]) -> None:
        self.paths = paths_by_stem
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for stem in paths_by_stem:
            steps = stem.split("/")
            for skipped in range(len(steps)):
                self._by_ending["/".join(steps[skipped:])].append(stem)

    def ending_with(self, ending: str) -> list[str]:
        return self._by_ending.get(ending, [])

    def nearest(self, importer: str, stems: Iterable[str]) -> str | None:
        def closeness(stem: str) -> tuple[int, int]:
            return len(posixpath.commonpath([stem, importer])), -len(stem)

        stem = max(stems, key=closeness, default=None)
        return None if stem is None else self.paths[stem]


def joined(folder: str, steps: str) -> str:
    """Follow steps from a folder. The submission's root is the empty path."""
    path = posixpath.normpath(posixpath.join(folder, steps))
    return "" if path == "." else path


def stem_of(path: str, index_name: str) -> str:
    stem = posixpath.splitext(path)[0]
    folder, name = posixpath.split(stem)
    return folder if name == index_name else stem
