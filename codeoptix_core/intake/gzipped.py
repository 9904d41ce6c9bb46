"""Reads any part of a gzip file without holding the whole of it unpacked."""

import zlib

from codeoptix_core.model.limits import MEGABYTE

_GZIP_FORMAT = 16 + zlib.MAX_WBITS
_INPUT_STEP = 16 * 1024


class Gzipped:
    """Keeps the decompressor's state at each megabyte, where `gzip` seeks back to the start."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._starts = [(0, zlib.decompressobj(_GZIP_FORMAT))]
        self._last = (-1, b"")

    def read_at(self, offset: int, size: int) -> bytes:
        parts = []
        while size > 0:
            number, start = divmod(offset, MEGABYTE)
            while len(self._starts) <= number:
                if len(self._block(len(self._starts) - 1)) < MEGABYTE:
                    return b""
            if not (part := self._block(number)[start : start + size]):
                break
            parts.append(part)
            offset, size = offset + len(part), size - len(part)
        return b"".join(parts)

    def _block(self, number: int) -> bytes:
        if self._last[0] != number:
            self._last = (number, self._unpack(number))
        return self._last[1]

    def _unpack(self, number: int) -> bytes:
        position, saved = self._starts[number]
        state, block = saved.copy(), bytearray()
        while len(block) < MEGABYTE:
            if state.eof:
                # Several gzip streams may follow one another.
                if not self._content.startswith(b"\x1f\x8b", position):
                    return bytes(block)
                state = zlib.decompressobj(_GZIP_FORMAT)
            packed = self._content[position : position + _INPUT_STEP]
            unpacked = state.decompress(packed, MEGABYTE - len(block))
            if not (packed or unpacked or state.eof):
                raise EOFError
            block += unpacked
            position += len(packed) - len(state.unused_data if state.eof else state.unconsumed_tail)
        if number + 1 == len(self._starts):
            self._starts.append((position, state))
        return bytes(block)
