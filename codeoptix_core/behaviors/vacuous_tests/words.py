"""The words in a stretch of source. Splitting text is many times faster than walking its tree."""

import re
import string
import sys
from collections.abc import Iterable

from codeoptix_core.languages.tree import Module, Node

EMPTY = "<empty>"  # Stands among the words of source that holds an empty literal.
_KEPT = (string.ascii_letters + string.digits + "_$").encode() + bytes(range(128, 256))
_SEPARATORS = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256))
_EMPTY_LITERAL = re.compile(
    rb"""[(\[,:=]\s*b?(?:\[\]|\{\}|\(\)(?! *=>)|" *"(?!")|' *'(?!')|``|set\(\))"""
)


def without(source: bytes, nodes: Iterable[Node]) -> bytes:
    """Blank the nodes out, so that every offset stays as it was."""
    spans = list(nodes)
    if not spans:
        return source
    blanked = bytearray(source)
    for node in spans:
        blanked[node.start : node.end] = bytes(node.end - node.start)
    return bytes(blanked)


def bare_source(module: Module) -> bytes:
    """Imports go too: to import a function is not to use it."""
    return without(module.source, [*module.comments, *module.imports])


def words_of(source: bytes) -> set[str]:
    """Strings count too, since names are often looked up from them."""
    return set(map(sys.intern, source.translate(_SEPARATORS).decode(errors="replace").split()))


def words_and_empties(source: bytes) -> set[str]:
    words = words_of(source)
    if _EMPTY_LITERAL.search(source):
        words.add(EMPTY)
    return words
