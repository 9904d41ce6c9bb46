"""Values that are kept whole and never queried, such as an upload."""

import hashlib
import zlib
from typing import Any

from codeoptix_core.store.columns import from_json, to_json


def pack(shape: Any, value: object) -> bytes:
    return zlib.compress(to_json(shape, value).encode(), level=1)


def unpack(shape: Any, packed: bytes) -> Any:
    return from_json(shape, zlib.decompress(packed))


def digest(shape: Any, value: object) -> str:
    return hashlib.sha256(to_json(shape, value).encode()).hexdigest()
