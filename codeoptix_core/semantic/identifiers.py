"""The words that an identifier is made of, whatever its casing style."""

import re
from functools import lru_cache

# A run of capitals is one word, with the `s` of a plural such as `URLs`.
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")


def split_identifier(name: str) -> list[str]:
    """`parseHTTPReply2` and `parse_http_reply_2` both give `parse`, `http`, `reply` and `2`."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=65536)
def snake_case(name: str) -> str:
    """Join the words with underscores. Digits stay with the word before them: `sha256_sum`."""
    words = split_identifier(name)
    return "".join(word if word.isdigit() else f"_{word}" for word in words).lstrip("_")
