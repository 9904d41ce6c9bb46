"""Questions about the whole submission, answered from its files' indexes."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from operator import itemgetter
from posixpath import splitext

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.plan_drift.code.index import (
    Declaration,
    FileIndex,
    Imported,
    Kind,
    Region,
)
from codeoptix_core.behaviors.plan_drift.knowledge import PROVIDED
from codeoptix_core.behaviors.plan_drift.words import name_key, split_words, stems
from codeoptix_core.model.finding import Location
from codeoptix_core.model.source import Role, language_of

_IDENTIFIER = re.compile(r"[A-Za-z_][\w]*(?:-\w+)*")
# Scripts beside a program are seldom where a plan's features live.
_SCRIPTING = {"Shell", "PowerShell", "Batch", "SQL", "Script"}
_UNREAD_SHARE = 0.2
_REACH_DEPTH = 4
_MOST_NAMESAKES = 6

Scope = Sequence[Region]
Lines = dict[str, list[int]]


class Codebase:
    def __init__(self, program: Program, indexes: Mapping[str, FileIndex]) -> None:
        self.program = program
        self.indexes = indexes
        files = [program.files[path] for path in indexes]
        self.test_paths = {file.path for file in files if file.role is Role.TEST}
        self.product = [Region(f.path) for f in files if f.is_analysed and f.role is Role.CODE]
        self.tests = [Region(f.path) for f in files if f.is_analysed and f.role is Role.TEST]
        self.all_code = [*self.product, *self.tests]
        self.configuration = [Region(f.path) for f in files if f.language in (None, "SQL")]
        self.unanalysed = [
            Region(f.path) for f in files if f.language not in (None, "SQL") and not f.is_analysed
        ]
        self._declared: dict[str, list[Declaration]] = defaultdict(list)
        for index in indexes.values():
            for declaration in index.declarations:
                self._declared[name_key(declaration.name)].append(declaration)
        self._uses = cache(self._uses_in)
        self._quoted = cache(self._quoted_in)
        self._stems = cache(self._stems_in)
        self._spellings = cache(self._spellings_in)
        self._references = cache(self._references_in)
        self._matches = cache(_matches)

    @cached_property
    def unread_language(self) -> str | None:
        """The language, if any, of so much unread code that absence from the rest says nothing."""
        sizes: dict[str | None, int] = defaultdict(int)
        for file in self.program.files.values():
            if file.role is Role.CODE and file.language not in _SCRIPTING:
                sizes[None if file.is_analysed else file.language or "other"] += len(file.text)
        read = sizes.pop(None, 0)
        is_much = sum(sizes.values()) > _UNREAD_SHARE * (read + sum(sizes.values()))
        return max(sizes, key=sizes.__getitem__) if is_much else None

    @cached_property
    def _paths_by_words(self) -> dict[frozenset[str], list[str]]:
        found = defaultdict(list)
        for region in self.product:
            *folders, name = splitext(region.path)[0].split("/")
            for text in {name, f"{name} {''.join(folders[-1:])}"}:
                found[stems(text)].append(region.path)
        return found

    def paths_named(self, words: frozenset[str]) -> list[str]:
        """Return the product's files whose name, with or without its folder, has these stems."""
        return self._paths_by_words.get(words, [])

    def declared(self, name: str, scope: Scope) -> list[Declaration]:
        """Return a name's declarations in any casing style, or just the exact ones if any are."""
        alike = _inside(scope, self._declared.get(name_key(name), ()))
        return [each for each in alike if each.name == name] or alike

    def declarations(self, scope: Scope) -> Iterator[Declaration]:
        for region in scope:
            index = self.indexes.get(region.path) or FileIndex()
            yield from (each for each in index.declarations if region.holds(each.location))

    def imports(self, scope: Scope) -> Iterator[tuple[Location, Imported]]:
        for path in dict.fromkeys(region.path for region in scope if region.path in self.indexes):
            yield from ((Location(path, each.line), each) for each in self.indexes[path].imports)

    def uses(self, name: str, scope: Scope, is_exact: bool = False) -> list[Location]:
        """Return where an identifier stands in code, other than to be defined or imported."""
        if is_exact:
            return self._find(scope, lambda path: self.indexes[path].names, name)
        return self._find(scope, self._uses, name_key(name))

    def is_exported(self, name: str) -> bool:
        """Whether a package passes it on, for callers that may not have been submitted."""
        return name in self._passed_on

    @cached_property
    def _passed_on(self) -> set[str]:
        return {each.name for _, each in self.imports(self.product) if each.target and each.is_used}

    def traces(self, name: str, scope: Scope) -> list[Location]:
        """Return where a name occurs at all: in code, an import, a string or configuration."""
        key = name_key(name)
        declared = [each.location for each in self.declared(name, scope)]
        return declared + self.uses(name, scope) or self._find(scope, self._quoted, key.lower())

    def providers(self, name: str, scope: Scope) -> list[Location]:
        """Return where a library is used that supplies a name without the code's spelling it."""
        key = name_key(name)
        givers = (giver for giver, given in PROVIDED.items() if key in map(name_key, given))
        places = [place for giver in givers for place in self.traces(giver, scope)]
        if name.endswith("_id"):  # An ORM makes the column `book_id` for the relation `book`.
            keys = self.uses("ForeignKey", scope) + self.uses("OneToOneField", scope)
            fields = self.declared(name.removesuffix("_id"), scope)
            places += [each.location for each in fields if each.location in keys]
        places += self.uses(f"{name}Sync", scope)  # Node's other form of the same call.
        prefix, _, setting = name.partition("_")
        if name.isupper() and any(self.texts_like(f"(?i)^{re.escape(prefix)}_$", scope)):
            places += [each.location for each in self.declared(setting, scope)]  # `env_prefix`.
        return places

    def lines_with(self, stem: str, scope: Scope) -> list[Location]:
        return self._find(scope, self._stems, stem)

    def has_word(self, word: str, scope: Scope) -> bool:
        """Code may spell "WebSocket" as one word or as two."""
        spellings = (stems(word.lower()), stems(word))
        return any(all(self._has_stem(stem, scope) for stem in each) for each in spellings)

    def _has_stem(self, stem: str, scope: Scope) -> bool:
        tables = ((each, self._stems(each.path)) for each in scope if each.path in self.indexes)
        return any(stem in table and _between(region, table[stem]) for region, table in tables)

    def named_with(self, wanted: Iterable[str], scope: Scope) -> list[Declaration]:
        """Return the functions and classes that have one of these stems in their names."""
        found = dict.fromkeys(each for stem in wanted for each in self._named_with.get(stem, ()))
        return _inside(scope, found)

    @cached_property
    def _named_with(self) -> dict[str, list[Declaration]]:
        found = defaultdict(list)
        for each in self.declarations(self.all_code):
            for stem in stems(each.name) if each.kind is not Kind.VALUE else ():
                found[stem].append(each)
        return found

    def stubs(self, scope: Scope) -> list[Declaration]:
        return _inside(scope, self._stubs)

    @cached_property
    def _stubs(self) -> list[Declaration]:
        return [each for each in self.declarations(self.all_code) if each.stub]

    def function_with_most(self, wanted: Collection[str], in_tests: bool) -> Declaration | None:
        """Return the shortest function with the most of these stems, if that is over half."""
        counts = Counter(each for stem in wanted for each in self._functions_with.get(stem, ()))
        ranked = [
            (count, each.region.first - each.region.last, each)
            for each, count in counts.items()
            if count > max(1, len(wanted) / 2) and self.is_product(each.region.path) != in_tests
        ]
        return max(ranked, key=lambda each: each[:2])[2] if ranked else None

    @cached_property
    def _functions_with(self) -> dict[str, list[Declaration]]:
        found = defaultdict(list)
        for path, index in self.indexes.items():
            functions = [each for each in index.declarations if each.kind is Kind.FUNCTION]
            functions.sort(key=lambda each: each.region)
            at = {n: f for f in functions for n in range(f.region.first, f.region.last + 1)}
            for stem, lines in self._stems(path).items() if functions else ():
                for function in dict.fromkeys(at[line] for line in lines if line in at):
                    found[stem].append(function)
        return found

    def names_like(self, pattern: str, scope: Scope) -> Iterator[tuple[str, Location]]:
        """Yield identifiers, used or declared, whose snake_case spelling matches."""
        return self._search(scope, self._spellings, pattern)

    def texts_like(self, pattern: str, scope: Scope) -> Iterator[tuple[str, Location]]:
        return self._search(scope, self._texts_in, pattern)

    def reach(self, start: Scope) -> list[Region]:
        """Return `start` with the product code that it refers to by name, a few steps deep."""
        reached = dict.fromkeys(start)
        frontier = list(reached)
        for _ in range(_REACH_DEPTH):
            found = {each.region: None for each in self._referred_to(frontier)}
            frontier = [region for region in found if region not in reached]
            reached |= found
        return list(reached)

    def _referred_to(self, scope: Scope) -> Iterator[Declaration]:
        for region in (each for each in scope if each.path in self.indexes):
            references = self._references(region.path)
            first = bisect_left(references, region.first, key=itemgetter(0))
            last = bisect_right(references, region.last, key=itemgetter(0))
            for _, namesakes in references[first:last]:
                yield from namesakes

    def _references_in(self, path: str) -> list[tuple[int, list[Declaration]]]:
        """Return, by line, the declarations that each name there may stand for."""
        references = []
        for key, lines in self._uses(path).items():
            namesakes = self._declared.get(key, ())
            if 0 < len(namesakes) <= _MOST_NAMESAKES:
                usable = [each for each in namesakes if self._can_use(path, each.region.path)]
                references += [(line, usable) for line in lines]
        return sorted(references, key=itemgetter(0))

    def _can_use(self, user: str, used: str) -> bool:
        return self.is_product(used) and is_python(user) == is_python(used)

    def is_product(self, path: str) -> bool:
        return self.program.files[path].role is Role.CODE

    def is_analysed_product(self, path: str) -> bool:
        return (
            path in self.indexes and self.is_product(path) and self.program.files[path].is_analysed
        )

    def _find(self, scope: Scope, table: Callable[[str], Lines], key: str) -> list[Location]:
        return [
            Location(region.path, line)
            for region in scope
            if region.path in self.indexes
            for line in _between(region, table(region.path).get(key, ()))
        ]

    def _search(
        self, scope: Scope, table: Callable[[str], Lines], pattern: str
    ) -> Iterator[tuple[str, Location]]:
        for region in scope:
            matches = (
                self._matches(table, region.path, pattern) if region.path in self.indexes else ()
            )
            for text in matches:
                for line in _between(region, table(region.path)[text]):
                    yield text, Location(region.path, line)

    def _texts_in(self, path: str) -> Lines:
        return self.indexes[path].texts

    def _uses_in(self, path: str) -> Lines:
        return _regroup(self.indexes[path].names.items(), lambda name: [name_key(name)])

    def _quoted_in(self, path: str) -> Lines:
        index = self.indexes[path]
        imported = [(each.source, [each.line]) for each in index.imports if each.is_used]
        return _regroup(
            [*index.texts.items(), *imported],
            lambda text: {name_key(name).lower() for name in _IDENTIFIER.findall(text)},
        )

    def _stems_in(self, path: str) -> Lines:
        index = self.indexes[path]
        imported = [(each.source, [each.line]) for each in index.imports if each.is_used]
        return _regroup([*_identifiers(index), *index.texts.items(), *imported], stems)

    def _spellings_in(self, path: str) -> Lines:
        return _regroup(_identifiers(self.indexes[path]), lambda n: ["_".join(split_words(n))])


def is_python(path: str) -> bool:
    return language_of(path) == "python"


def within(scope: Scope, place: Location) -> bool:
    return any(region.holds(place) for region in scope)


def _inside(scope: Scope, declarations: Collection[Declaration]) -> list[Declaration]:
    regions = defaultdict(list)
    for region in scope if declarations else ():
        regions[region.path].append(region)
    return [each for each in declarations if within(regions[each.region.path], each.location)]


def _between(region: Region, lines: Iterable[int]) -> list[int]:
    return [line for line in lines if region.first <= line <= region.last]


def _matches(table: Callable[[str], Lines], path: str, pattern: str) -> tuple[str, ...]:
    return tuple(filter(re.compile(pattern).search, table(path)))


def _identifiers(index: FileIndex) -> list[tuple[str, list[int]]]:
    return [
        *((each.name, [each.location.line]) for each in index.declarations),
        *index.names.items(),
    ]


def _regroup(
    entries: Iterable[tuple[str, list[int]]], keys_of: Callable[[str], Iterable[str]]
) -> Lines:
    grouped: Lines = {}
    for text, lines in entries:
        for key in keys_of(text):
            grouped.setdefault(key, []).extend(lines)
    return grouped
