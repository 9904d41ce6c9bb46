"""Settings as YAML: the operator's file that `--config` names, or what a reviewer writes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool

from codeoptix_core.behaviors import behavior_names
from codeoptix_core.behaviors.config_format import key_faults, rule_faults
from codeoptix_core.behaviors.llm_client import DEFAULT_MAX_TOKENS, OpenAICompatibleClient
from codeoptix_core.behaviors.registry import is_definition, kind_of
from codeoptix_core.behaviors.rule_format import KEBAB_CASE
from codeoptix_core.engine.preparing import checked_pattern
from codeoptix_core.engine.settings import Settings, asks_a_model
from codeoptix_core.formats.schema import Fault, Keys, did_you_mean, require
from codeoptix_core.formats.yaml_document import Document, DocumentError, read_document
from codeoptix_core.intake import read_files
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.severity import Severity


def _checked_url(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return url


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Server(_Strict):
    base_url: Annotated[str, AfterValidator(_checked_url)]
    model: str = Field(min_length=1)
    timeout: float = Field(120, gt=0, le=3600)
    structured: StrictBool = True
    max_tokens: int = Field(DEFAULT_MAX_TOKENS, ge=1, strict=True)


class _File(_Strict):
    behaviors: dict[str, dict[str, Any] | None] | None = None
    exclude: list[Annotated[str, AfterValidator(checked_pattern)]] | None = None
    plugins: list[str] | None = None
    llm: _Server | None = None


def read_settings(path: Path, *, needs_server: bool = True) -> Settings:
    """Read the operator's file. An InputError names each wrong key with its line.

    With `needs_server`, a behavior that asks a model is refused if the file names none.
    """
    if not path.is_file():
        raise InputError(
            f"The config {path} {'is not a file' if path.exists() else 'does not exist'}."
        )
    file, *_ = read_files(path)
    if file.reason:
        raise InputError(f"The config {path} cannot be read: {file.reason}")
    document = read_document(str(path), file.text)
    top = _top_level(document)
    plugins = [(path.parent / Path(name).expanduser()).resolve() for name in top.plugins or ()]
    for index, plugin in enumerate(plugins):
        if not plugin.is_file():
            raise _error(document, ("plugins", index), f"The plugin {plugin} is not a file.")
    settings = Settings(
        plugins=tuple(map(str, plugins)),
        llm_client=OpenAICompatibleClient(**top.llm.model_dump()) if top.llm else None,
        exclude=tuple(top.exclude or ()),
    )
    settings.known_names()  # Runs the plugins, whose behaviors the file may go on to configure.
    behaviors = _behaviors(document, top)
    for name, config in behaviors.items():
        if needs_server and not top.llm and asks_a_model(config) and config.get("enabled", True):
            way_out = "enabled: false" if "rubric" in config else "use_llm: false"
            reason = f"'{name}' needs a model. Name a server under 'llm', or write '{way_out}'."
            raise _error(document, ("behaviors", name), reason)
    return replace(settings, behaviors=behaviors)


def read_behaviors(
    name: str, text: str, operators: Mapping[str, Any] | None = None
) -> dict[str, dict[str, Any]]:
    """Read what a reviewer typed or uploaded. It may repeat the `operators` keys, to no effect."""
    document = read_document(name, text)
    top = _top_level(document)
    for key in ("plugins", "llm", "exclude"):
        if getattr(top, key) and document.data[key] != (operators or {}).get(key):
            reason = f"Only the file given to `serve --config` may set '{key}'. Take it out."
            raise _error(document, (key,), reason)
    return _behaviors(document, top)


def as_yaml(behaviors: Mapping[str, Mapping[str, Any]], **operators: Any) -> str:
    data = operators | {"behaviors": {name: dict(config) for name, config in behaviors.items()}}
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=100)


def _top_level(document: Document) -> _File:
    return _File() if document.data is None else require(document, _File)


def _behaviors(document: Document, top: _File) -> dict[str, dict[str, Any]]:
    configs = {name: config or {} for name, config in (top.behaviors or {}).items()}
    for name, config in configs.items():
        at = ("behaviors", name)
        _check_name(document, name, config)
        _refuse(document, key_faults(kind_of(name, config), config, at))
        if "llm_client" in config:
            raise _error(document, (*at, "llm_client"), "For a model, write 'use_llm: true' here.")
        if config.get("rules"):
            behavior = Settings({name: config | {"rules": {}}}).create(name)
            _refuse(document, rule_faults(name, behavior, config, at))
        if config.get("severity"):
            configs[name] = config | {"severity": Severity(config["severity"]).value}
    return configs


def _check_name(document: Document, name: str, config: Mapping[str, Any]) -> None:
    at, known = ("behaviors", name), behavior_names()
    if name in known and is_definition(config):
        raise _error(document, at, f"'{name}' is taken. Give your behavior a name of its own.")
    if name in known:
        return
    if not is_definition(config):
        new = " A new behavior needs 'custom_rules' or 'rubric'."
        hint = did_you_mean(name, known) or f"{new} Known: {', '.join(known)}."
        raise _error(document, at, f"'{name}' is not a known behavior.{hint}")
    if not KEBAB_CASE.fullmatch(name):
        reason = "A behavior's name must be lower-case words joined by hyphens: house-rules."
        raise _error(document, at, reason)


def _refuse(document: Document, faults: Iterable[Fault]) -> None:
    errors = sorted((_error(document, *fault) for fault in faults), key=lambda e: e.line or 0)
    if errors:
        raise InputError("\n".join(map(str, errors)))


def _error(document: Document, keys: Keys, reason: str) -> DocumentError:
    return DocumentError(document.path, document.line_of(*keys), reason)
