"""Parts of files to search in, and an inverted index that searches them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from codeoptix_core.model.finding import Location

Lines = dict[str, list[int]]


class Region(NamedTuple):
    path: str
    first: int = 1
    last: int = 2**31

    def holds(self, place: Location) -> bool:
        return place.path == self.path and self.first <= place.line <= self.last


Regions = Sequence[Region]


class FileSet(tuple[Region, ...]):
    """Many whole files. It is equal only to itself, so that answers can be cached by it."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__

    @cached_property
    def positions(self) -> dict[str, int]:
        return {region.path: position for position, region in enumerate(self)}


def within(regions: Regions, place: Location) -> bool:
    if isinstance(regions, FileSet):
        return place.path in regions.positions
    return any(region.holds(place) for region in regions)


class InvertedIndex:
    """The lines on which each key occurs. A file's are worked out when first needed."""

    def __init__(self, paths: Collection[str], lines_in: Callable[[str], Lines]) -> None:
        self.lines_in = cache(lambda path: lines_in(path) if path in paths else {})
        self._postings = cache(self._invert)
        self._found = cache(self._find_in_files)
        self._matches = cache(self._match_in_files)

    def find(self, key: str, regions: Regions) -> tuple[Location, ...]:
        if isinstance(regions, FileSet):
            return self._found(key, regions)
        return tuple(place for region in regions for place in self._places(key, region))

    def has(self, key: str, regions: Regions) -> bool:
        if isinstance(regions, FileSet):
            return key in self._postings(regions)
        return any(self._places(key, region) for region in regions)

    def search(self, pattern: str, regions: Regions) -> Iterator[tuple[str, Location]]:
        """Yield each key that matches, with each of its places."""
        if isinstance(regions, FileSet):
            yield from self._matches(pattern, regions)
            return
        matches = re.compile(pattern).search
        for region in regions:
            for key in filter(matches, self.lines_in(region.path)):
                yield from ((key, place) for place in self._places(key, region))

    def _places(self, key: str, region: Region) -> list[Location]:
        lines = self.lines_in(region.path).get(key, ())
        return [Location(region.path, n) for n in lines if region.first <= n <= region.last]

    def _invert(self, files: FileSet) -> dict[str, list[Region]]:
        postings = defaultdict(list)
        for region in files:
            for key in self.lines_in(region.path):
                postings[key].append(region)
        return postings

    def _find_in_files(self, key: str, files: FileSet) -> tuple[Location, ...]:
        return self.find(key, self._postings(files).get(key, ()))

    def _match_in_files(self, pattern: str, files: FileSet) -> list[tuple[str, Location]]:
        keys = filter(re.compile(pattern).search, self._postings(files))
        found = [(key, place) for key in keys for place in self._found(key, files)]
        return sorted(found, key=lambda each: files.positions[each[1].path])


def regrouped(
    entries: Iterable[tuple[str, list[int]]], keys_of: Callable[[str], Iterable[str]]
) -> Lines:
    grouped: Lines = {}
    for text, lines in entries:
        for key in keys_of(text):
            grouped.setdefault(key, []).extend(lines)
    return grouped
