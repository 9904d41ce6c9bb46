"""The keys that encrypt uploads. They are in a file, so that a copy of the store has none."""

import hmac
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from platformdirs import user_config_path

from codeoptix_core.store.errors import KeyUnavailable, StoreError

KEY_VARIABLE = "CODEOPTIX_KEY_FILE"
_KEY = re.compile(rb"[0-9a-fA-F]{64}")
_ID_BYTES = 8
_NONCE_BYTES = 12


class Key:
    def __init__(self, secret: bytes) -> None:
        # Each use has a key of its own, derived from the one in the file.
        self.id = hmac.digest(secret, b"id", "sha256")[:_ID_BYTES]
        self._cipher = AESGCM(hmac.digest(secret, b"encryption", "sha256"))
        self._for_digests = hmac.digest(secret, b"digests", "sha256")

    def digest(self, text: str) -> str:
        """Tell equal texts from others, in a way that cannot be used to test a guess."""
        return hmac.digest(self._for_digests, text.encode(errors="surrogatepass"), "sha256").hex()

    def encrypt(self, plain: bytes) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return self.id + nonce + self._cipher.encrypt(nonce, plain, None)

    def decrypt(self, encrypted: bytes) -> bytes:
        start = _ID_BYTES + _NONCE_BYTES
        try:
            return self._cipher.decrypt(encrypted[_ID_BYTES:start], encrypted[start:], None)
        except (InvalidTag, ValueError):
            raise StoreError("The stored upload is damaged. Upload the work again.") from None


def key_file() -> Path:
    if named := os.environ.get(KEY_VARIABLE):
        return Path(named).expanduser()
    return user_config_path("codeoptix-review", appauthor=False) / "store.key"


def current_key() -> Key:
    """Give the key for what is stored from now on, which is made on first use."""
    path = key_file()
    if not os.path.exists(path):
        _make(path)
    return _read(path)[0]


def key_of(encrypted: bytes) -> Key:
    """Find the key that something was encrypted with."""
    path = key_file()
    exists = os.path.exists(path)
    for key in _read(path) if exists else ():
        if encrypted.startswith(key.id):
            return key
    fault = "holds the wrong key" if exists else "is missing"
    raise KeyUnavailable(
        f"The stored upload is encrypted, and the key file {path} {fault}. "
        f"Set {KEY_VARIABLE} to the file that it was stored with, or upload the work again."
    )


def _read(path: Path) -> list[Key]:
    try:
        lines = path.read_bytes().split()
    except OSError as error:
        raise KeyUnavailable(f"The key file {path} could not be read: {error.strerror}.") from error
    if not lines or not all(map(_KEY.fullmatch, lines)):
        raise KeyUnavailable(f"The key file {path} must hold 64 hexadecimal digits on each line.")
    return [Key(bytes.fromhex(line.decode())) for line in lines]


def _make(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent) as draft:  # Only its owner can read it.
            draft.write(f"{secrets.token_hex(32)}\n".encode())
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole and replaces nothing, so all who race here get the same key.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    except OSError as error:
        raise KeyUnavailable(
            f"The key file {path} could not be made: {error.strerror}. "
            f"Set {KEY_VARIABLE} to a file elsewhere."
        ) from error
