"""Prose and identifiers reduced to the same stems, so that the two can be compared."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from Stemmer import Stemmer

from codeoptix_core.semantic.identifiers import split_identifier

_LONGEST_WORD = 30
_PROSE_WORD = re.compile(f"[A-Za-z]{{2,{_LONGEST_WORD}}}")
_SEPARATORS = str.maketrans("", "", "_#$-")
# Stemming leaves "synthesis" and "synthesize" apart, but their first letters are the same.
_STEM_LENGTH = 7


def load_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


_VOCABULARY = load_data("vocabulary.toml")
_SYNONYMS: list[list[str]] = [group.split() for group in _VOCABULARY.pop("synonyms")]
WORDS = {name: frozenset(words.split()) for name, words in _VOCABULARY.items()}
SOURCE_SUFFIX = rf"\.(?:{'|'.join(sorted(WORDS['source_suffixes']))})\b"


@lru_cache(maxsize=50_000)
def stems(text: str) -> frozenset[str]:
    return frozenset([_stem(w) for w in split_identifier(text) if 1 < len(w) <= _LONGEST_WORD])


def prose_stems(text: str) -> dict[str, str]:
    """Return each word by its stem. In prose, "WebSocket" is one word."""
    return {_stem(word.lower()): word for word in _PROSE_WORD.findall(text)}


@cache
def stems_of(*lists: str) -> frozenset[str]:
    """Return the stems of lists in vocabulary.toml."""
    return frozenset(_stem(word) for name in lists for word in WORDS[name])


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """One key for `max_age`, `maxAge` and `MAX_AGE`. The class `MaxAge` is something else."""
    letters = name.translate(_SEPARATORS)
    return letters.capitalize() if is_class_name(letters) else letters.lower()


def is_class_name(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


def _root(word: str) -> str:
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(Stemmer("english", 0).stemWord(word))[:_STEM_LENGTH]


_STANDS_FOR = {_root(word): _root(group[0]) for group in _SYNONYMS for word in group}


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    root = _root(word)
    return _STANDS_FOR.get(root, root)
