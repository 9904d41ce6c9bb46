"""What is known about libraries and about the words of plans, kept as data beside this file."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any

_NEVER = "(?!)"


@dataclass(frozen=True, slots=True)
class Concept:
    """One entry of concepts.toml, which explains the fields."""

    name: str
    says: re.Pattern[str]
    libraries: tuple[str, ...]
    names: str
    texts: str
    choice: str
    violated_by: tuple[str, ...]
    is_for_tests: bool

    @property
    def is_ban(self) -> bool:
        return not self.libraries and self.names == self.texts == _NEVER


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _concept(name: str, entry: dict[str, str]) -> Concept:
    return Concept(
        name,
        says=re.compile(rf"(?ia)\b(?:{entry.get('says') or re.escape(name)})\b"),
        libraries=tuple(entry.get("libraries", "").split()),
        names=entry.get("names", _NEVER),
        texts=entry.get("texts", _NEVER),
        choice=entry.get("choice", ""),
        violated_by=tuple(entry.get("violated_by", "").split()),
        is_for_tests=bool(entry.get("for_tests")),
    )


_TABLES = _load("concepts.toml")
PRODUCTS = [_concept(name, entry) for name, entry in _TABLES["products"].items()]
CONCEPTS = [_concept(name, entry) for name, entry in _TABLES["concepts"].items()] + PRODUCTS
NEUTRAL_LIBRARIES: dict[str, list[str]] = {
    choice: libraries.split() for choice, libraries in _TABLES["neutral"].items()
}
PROVIDED: dict[str, list[str]] = {
    giver: names.split() for giver, names in _TABLES["provided"].items()
}


@lru_cache(maxsize=256)
def concepts_in(text: str) -> tuple[Concept, ...]:
    return tuple(concept for concept in CONCEPTS if concept.says.search(text))


_VOCABULARY = _load("vocabulary.toml")
SYNONYMS: list[list[str]] = [group.split() for group in _VOCABULARY.pop("synonyms")]
WORDS = {name: frozenset(words.split()) for name, words in _VOCABULARY.items()}
