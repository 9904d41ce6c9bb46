"""Settings from the YAML file that `--config` names."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from codeoptix_core.behaviors import behavior_names, create_behavior
from codeoptix_core.behaviors.program_behavior import ProgramBehavior
from codeoptix_core.engine.settings import Settings
from codeoptix_core.intake import read_files
from codeoptix_core.languages.schema import did_you_mean, require
from codeoptix_core.languages.yaml_document import Document, DocumentError, read_document
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD
from codeoptix_core.model.severity import Severity


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    behaviors: dict[str, dict[str, Any] | None] | None = None


class _Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: StrictBool = True
    threshold: float = Field(DEFAULT_THRESHOLD, ge=0, le=1, strict=True)
    severity: Severity | None = None
    strict_mode: StrictBool = False
    rules: dict[str, StrictBool] = {}


class _CustomConfig(_Config):
    """A custom behavior may read keys of its own."""

    model_config = ConfigDict(extra="allow")


def read_settings(path: Path) -> Settings:
    """Read the top-level `behaviors` map. An InputError names each wrong key with its line."""
    if not path.is_file():
        raise InputError(
            f"The config {path} {'is not a file' if path.exists() else 'does not exist'}."
        )
    file, *_ = read_files(path)
    if file.reason:
        raise InputError(f"The config {path} cannot be read: {file.reason}")
    document = read_document(str(path), file.text)
    if document.data is None:
        return Settings()
    configs = require(document, _File).behaviors or {}
    return Settings({name: _config(document, name) for name in configs})


def _config(document: Document, name: str) -> dict[str, Any]:
    at = ("behaviors", name)
    _require_known(document, at, "behavior", behavior_names())
    if document.data["behaviors"][name] is None:
        return {}
    behavior = create_behavior(name)
    model = _Config if isinstance(behavior, ProgramBehavior) else _CustomConfig
    config = require(document, model, at)
    for rule in config.rules:
        known = [each.id for each in behavior.get_rules()]
        _require_known(document, (*at, "rules", rule), f"rule of {name}", known)
    return config.model_dump(mode="json", exclude_unset=True)


def _require_known(document: Document, keys: tuple[str, ...], kind: str, known: list[str]) -> None:
    name = keys[-1]
    if name not in known:
        hint = did_you_mean(name, known) or f" Known: {', '.join(known) or 'none'}."
        reason = f"'{name}' is not a known {kind}.{hint}"
        raise DocumentError(document.path, document.line_of(*keys), reason)
