"""Pack files. dulwich inflates whatever an object asks for, so each size is checked here first."""

import io
import zlib
from collections.abc import Callable, Iterator

from dulwich.lru_cache import LRUSizeCache
from dulwich.object_format import ObjectFormat
from dulwich.objects import RawObjectID
from dulwich.pack import (
    DELTA_TYPES,
    OFS_DELTA,
    MemoryPackIndex,
    PackData,
    PackIndex,
    apply_delta,
    unpack_object_at,
)

from codeoptix_core.intake.git.volumes import Buffer
from codeoptix_core.model.limits import MEGABYTE, Limit

_HEADER_BYTES = 12
_LONGEST_CHAIN = 4096  # Git makes none longer, so a longer one runs in a circle.
_INDEX_BYTES = 200  # What even an empty object costs in memory.
_CACHE_BYTES = 64 * MEGABYTE
# Enough compressed bytes to hold Deflate's tables and the sizes that begin an object.
PEEK_BYTES = 1024


class Pack:
    def __init__(self, name: str, content: Buffer, index: PackIndex) -> None:
        self.index = index
        self._name = name
        self._content = content
        self._format = index.object_format
        self._cache: LRUSizeCache[int, tuple[int, bytes]] = LRUSizeCache(
            _CACHE_BYTES, compute_size=lambda value: len(value[1])
        )

    def size(self, offset: int) -> int:
        return _sizes(self._content, offset, self._format)[1]

    def head(self, offset: int, size: int) -> bytes:
        """Give an object's first bytes. Only a delta has to be read whole."""
        stream = io.BytesIO(self._content[offset : offset + PEEK_BYTES + 2 * size])
        if _header(stream)[0] in DELTA_TYPES:
            return self.read(offset)[1][:size]
        return zlib.decompressobj().decompress(stream.read(), size)

    def read(self, offset: int) -> tuple[int, bytes]:
        """Give an object's type and content."""
        deltas: list[tuple[int, bytes]] = []
        cost, subject = 0, f"An object in {self._name}"
        while (found := self._cache.get(offset)) is None:
            if len(deltas) > _LONGEST_CHAIN:
                raise ValueError("The deltas have no base.")
            size = max(_sizes(self._content, offset, self._format))
            cost += size
            Limit.UPLOAD_MB.check(size / MEGABYTE, subject)
            Limit.UNPACKED_MB.check(cost / MEGABYTE, subject)
            unpacked, _ = unpack_object_at(self._content, offset, self._format.hash_func)
            data, base = b"".join(unpacked.decomp_chunks), unpacked.delta_base
            if base is None:
                self._cache[offset] = found = unpacked.pack_type_num, data
                break
            deltas.append((offset, data))
            if isinstance(base, int):
                offset -= base
            else:
                offset = self.index.object_offset(RawObjectID(base))
        kind, data = found
        for offset, delta in reversed(deltas):
            data = b"".join(apply_delta(data, delta))
            self._cache[offset] = kind, data
        return kind, data


def index_pack(name: str, content: bytes, object_format: ObjectFormat) -> Pack:
    """Open a bundle's pack, which comes with no index."""
    with PackData.from_file(io.BytesIO(content), object_format=object_format) as data:
        offset, total = _HEADER_BYTES, 0
        for _ in range(len(data)):
            size = max(_sizes(content, offset, object_format))
            total += size + _INDEX_BYTES
            Limit.UPLOAD_MB.check(size / MEGABYTE, f"An object in {name}")
            Limit.UNPACKED_MB.check(total / MEGABYTE, f"The history in {name}")
            _, offset = unpack_object_at(content, offset, object_format.hash_func)
        return Pack(name, content, MemoryPackIndex([*data.sorted_entries()], object_format))


def _sizes(content: Buffer, offset: int, object_format: ObjectFormat) -> tuple[int, int]:
    """Give the size of what is stored at `offset`, and of the object that it stands for."""
    stream = io.BytesIO(content[offset : offset + PEEK_BYTES])
    kind, stored = _header(stream)
    if kind not in DELTA_TYPES:
        return stored, stored
    if kind == OFS_DELTA:
        list(_number(stream.read))
    else:
        stream.read(object_format.oid_length)
    delta = io.BytesIO(zlib.decompressobj().decompress(stream.read(), 32))
    _base_size, size = (_value(list(_number(delta.read))) for _ in range(2))
    return stored, size


def _header(stream: io.BytesIO) -> tuple[int, int]:
    first, *rest = _number(stream.read)
    return first >> 4, (first & 0x0F) | (_value(rest) << 4)


def _number(read: Callable[[int], bytes]) -> Iterator[int]:
    """Give a number's groups of seven bits. The eighth bit says that another follows."""
    while True:
        (byte,) = read(1)
        yield byte & 0x7F
        if byte < 0x80:
            return


def _value(groups: list[int]) -> int:
    return sum(group << (7 * place) for place, group in enumerate(groups))
