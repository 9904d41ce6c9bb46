"""Settings spelt out in full, so that another machine scores the same way or says why it cannot."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from codeoptix_core.behaviors.registry import BUILT_IN
from codeoptix_core.engine.settings import Settings
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD


def operators_keys(settings: Settings) -> dict[str, Any]:
    keys: dict[str, Any] = {"exclude": list(settings.exclude), "plugins": list(settings.plugins)}
    if client := settings.llm_client:
        keys["llm"] = asdict(client) | {"base_url": _without_credentials(client.base_url)}
    return {key: value for key, value in keys.items() if value}


def spelt_out(settings: Settings) -> dict[str, dict[str, Any]]:
    """Name every behavior, and say whether it runs. One that is not installed is then refused."""
    configs = {}
    for name in settings.known_names():
        config: dict[str, Any] = {"enabled": settings.create(name).is_enabled()}
        # Only for a built-in, since a threshold would replace a plugin's own verdict.
        if name in BUILT_IN and config["enabled"]:
            config |= {"threshold": DEFAULT_THRESHOLD, "strict_mode": False}
        config |= settings.behaviors.get(name, {})
        if not settings.llm_client:
            config.pop("use_llm", None)
        configs[name] = config
    return configs


def _without_credentials(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
