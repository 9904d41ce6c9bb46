"""Prose and identifiers reduced to the same stems, so that the two can be compared."""

import re
from functools import cache, lru_cache

from snowballstemmer import stemmer

from codeoptix_core.behaviors.plan_drift.knowledge import SYNONYMS, WORDS

_WORD = re.compile(r"[A-Z]{2,}s\b|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_LONGEST_WORD = 30
# Stemming leaves "synthesis" and "synthesize" apart, but their first letters are the same.
_STEM_LENGTH = 7


def split_words(text: str) -> list[str]:
    """`parseHTTPReply` gives `parse`, `http` and `reply`."""
    return [word.lower() for word in _WORD.findall(text)]


@lru_cache(maxsize=50_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in split_words(text) if 1 < len(word) <= _LONGEST_WORD)


def prose_stems(text: str) -> dict[str, str]:
    """Return each word by its stem. In prose, "WebSocket" is one word."""
    words = re.findall(f"[A-Za-z]{{2,{_LONGEST_WORD}}}", text)
    return {_stem(word.lower()): word for word in words}


@cache
def stems_of(*lists: str) -> frozenset[str]:
    """Return the stems of lists in vocabulary.toml."""
    return frozenset(_stem(word) for name in lists for word in WORDS[name])


@lru_cache(maxsize=50_000)
def name_key(name: str) -> str:
    """One key for `max_age`, `maxAge` and `MAX_AGE`. The class `MaxAge` is something else."""
    letters = re.sub(r"[_#$-]", "", name)
    return letters.capitalize() if is_class_name(letters) else letters.lower()


def is_class_name(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


def _root(word: str) -> str:
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(stemmer("english").stemWord(word))[:_STEM_LENGTH]


_STANDS_FOR = {_root(word): _root(group[0]) for group in SYNONYMS for word in group}


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    root = _root(word)
    return _STANDS_FOR.get(root, root)
