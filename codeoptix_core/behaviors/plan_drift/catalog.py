"""The features and products that plans ask for, read from concepts.toml."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import re2

from codeoptix_core.behaviors.plan_drift.words import load_data, name_key

_NEVER = "(?!)"
_LOOKAROUND = re.compile(r"\(\?<?[=!](?:[^()]|\([^()]*\))*\)")


@dataclass(frozen=True, eq=False)
class Concept:
    """One entry of concepts.toml, which explains the fields."""

    name: str
    phrase: str
    libraries: tuple[str, ...]
    names: str
    texts: str
    choice: str
    violated_by: tuple[str, ...]
    is_for_tests: bool

    @cached_property
    def says(self) -> re.Pattern[str]:
        return re.compile(rf"(?ia)\b(?:{self.phrase})\b")

    @property
    def is_ban(self) -> bool:
        return not self.libraries and self.names == self.texts == _NEVER


def _concept(name: str, entry: dict[str, str]) -> Concept:
    return Concept(
        name,
        phrase=entry.get("says") or re.escape(name),
        libraries=tuple(entry.get("libraries", "").split()),
        names=entry.get("names", _NEVER),
        texts=entry.get("texts", _NEVER),
        choice=entry.get("choice", ""),
        violated_by=tuple(entry.get("violated_by", "").split()),
        is_for_tests=bool(entry.get("for_tests")),
    )


_TABLES = load_data("concepts.toml")
PRODUCTS = [_concept(name, entry) for name, entry in _TABLES["products"].items()]
_CONCEPTS = [_concept(name, entry) for name, entry in _TABLES["concepts"].items()] + PRODUCTS
NEUTRAL_LIBRARIES: dict[str, tuple[str, ...]] = {
    choice: tuple(libraries.split()) for choice, libraries in _TABLES["neutral"].items()
}
# The library names that supply a name, by its key.
PROVIDERS: dict[str, list[str]] = {}
for _provider, _names in _TABLES["provided"].items():
    for _name in _names.split():
        PROVIDERS.setdefault(name_key(_name), []).append(_provider)

# One pass finds the candidates. RE2 has no lookaround, so each is then tried in full.
_CANDIDATES = re2.Set.SearchSet()
for _each in _CONCEPTS:
    _CANDIDATES.Add(rf"(?i)\b(?:{_LOOKAROUND.sub('', _each.phrase)})\b")
_CANDIDATES.Compile()


@lru_cache(maxsize=1024)
def concepts_in(text: str) -> tuple[Concept, ...]:
    numbers = sorted(_CANDIDATES.Match(text.encode(errors="replace")) or ())
    return tuple(_CONCEPTS[n] for n in numbers if _CONCEPTS[n].says.search(text))
