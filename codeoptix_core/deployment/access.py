"""Who may sign in: the `[auth]` and `[access]` tables of Streamlit's secrets."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from codeoptix_core.model.errors import InputError

_AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_COOKIE_SECRET = 32


@dataclass(frozen=True, slots=True)
class SignIn:
    allowed: frozenset[str]  # Addresses and domains, in lower case.
    host: str  # The name by which browsers reach the dashboard.
    origin: str

    def admits(self, claims: Mapping[str, Any]) -> bool:
        """Judge the claims of an identity token."""
        # Some providers send this claim as text, and some never send it.
        verified = str(claims.get("email_verified", True)).lower() == "true"
        address = str(claims.get("email", "")).lower()
        name, _, domain = address.partition("@")
        listed = bool(name and domain) and not self.allowed.isdisjoint({address, domain})
        return claims.get("is_logged_in") is True and verified and listed


def load_sign_in(path: Path, *, required: bool) -> SignIn | None:
    if not required and not path.exists():
        return None
    if path.suffix != ".toml":
        raise InputError(f"{path} must have a name that ends in .toml.")
    try:
        sign_in = read_sign_in(tomllib.loads(path.read_text(encoding="utf-8")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} is not valid TOML, in UTF-8 with no byte-order mark: {error}."
        ) from error
    if required and sign_in is None:
        raise InputError(f"{path} sets up no sign-in: it needs [auth] and [access].")
    return sign_in


def read_sign_in(secrets: Mapping[str, Any]) -> SignIn | None:
    """None means that nobody asked for sign-in. Half a configuration is an error."""
    if "auth" not in secrets and "access" not in secrets:
        return None
    auth = {key: _setting(secrets, "auth", key) for key in _AUTH_KEYS}
    if missing := [key for key, value in auth.items() if not (value and isinstance(value, str))]:
        raise InputError(f"Sign-in needs {', '.join(missing)} under [auth] in the secrets file.")
    if len(auth["cookie_secret"]) < _SHORTEST_COOKIE_SECRET:
        raise InputError(
            f"cookie_secret must have at least {_SHORTEST_COOKIE_SECRET} random characters: "
            "whoever guesses it can sign in as anyone."
        )
    redirect = urlsplit(auth["redirect_uri"])
    if not redirect.hostname or not redirect.path.endswith("/oauth2callback"):
        raise InputError("redirect_uri must look like https://review.example.com/oauth2callback.")
    allowed = _setting(secrets, "access", "allowed")
    if not (allowed and isinstance(allowed, list)):
        raise InputError(
            'Sign-in needs a list such as allowed = ["example.com", "guest@example.org"] '
            "under [access] in the secrets file."
        )
    if find_spec("authlib") is None:
        raise InputError("Sign-in needs the 'sign-in' extra of codeoptix-review.")
    entries = (str(entry).strip().lower().removeprefix("*@").removeprefix("@") for entry in allowed)
    return SignIn(frozenset(entries), redirect.hostname, f"{redirect.scheme}://{redirect.netloc}")


def _setting(secrets: Mapping[str, Any], table: str, key: str) -> Any:
    values = secrets.get(table)
    return values.get(key) if isinstance(values, Mapping) else None
