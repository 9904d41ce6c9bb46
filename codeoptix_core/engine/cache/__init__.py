"""Keeps each file's scan under its content and what it read, so a second review redoes little.

`tracing` records what scans read, `scans` turns that into keys, and `storage` keeps the entries.
"""

from codeoptix_core.engine.cache.scans import ScanCache, open_cache
from codeoptix_core.engine.cache.storage import is_cache_outside
from codeoptix_core.engine.cache.tracing import Reads, TracedProgram

__all__ = ["Reads", "ScanCache", "TracedProgram", "is_cache_outside", "open_cache"]
