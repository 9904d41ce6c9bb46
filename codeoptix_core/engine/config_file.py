"""Settings as YAML: the operator's file that `--config` names, or what a reviewer writes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool

from codeoptix_core.behaviors import behavior_names
from codeoptix_core.behaviors.custom.llm_client import DEFAULT_MAX_TOKENS, OpenAICompatibleClient
from codeoptix_core.behaviors.custom.rule_format import KEBAB_CASE, CustomRules
from codeoptix_core.behaviors.registry import BUILT_IN, is_definition
from codeoptix_core.engine.preparing import checked_pattern
from codeoptix_core.engine.settings import Settings
from codeoptix_core.intake import read_files
from codeoptix_core.languages.schema import Keys, did_you_mean, require
from codeoptix_core.languages.yaml_document import Document, DocumentError, read_document
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD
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


class _Config(_Strict):
    enabled: StrictBool = True
    threshold: float = Field(DEFAULT_THRESHOLD, ge=0, le=1, strict=True)
    severity: Severity | None = None
    strict_mode: StrictBool = False
    rules: dict[str, StrictBool] = {}


_Budget = Annotated[int | None, Field(ge=1000, le=1_000_000, strict=True)]


class _PlanDrift(_Config):
    use_llm: StrictBool = False
    budget: _Budget = None


class _CodeStyle(_Config):
    max_line_length: int = Field(100, ge=20, strict=True)


class _Declared(_Config):
    description: str = ""
    custom_rules: CustomRules


class _Rubric(_Config):
    description: str = ""
    rubric: str = Field(min_length=1, max_length=10_000)
    budget: _Budget = None


class _Plugin(_Config):
    """A plugin may read keys of its own."""

    model_config = ConfigDict(extra="allow")

    use_llm: StrictBool = False


_MODELS: dict[str, type[_Config]] = {"plan-drift": _PlanDrift, "code-style": _CodeStyle}


def read_settings(path: Path) -> Settings:
    """Read the operator's file. An InputError names each wrong key with its line."""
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
    return replace(settings, behaviors=_behaviors(document, top))


def read_behaviors(name: str, text: str) -> dict[str, dict[str, Any]]:
    """Read what a reviewer typed or uploaded, which may name no Python and no server."""
    document = read_document(name, text)
    top = _top_level(document)
    for key in ("plugins", "llm", "exclude"):
        if getattr(top, key):
            reason = f"Only the file given to `serve --config` may have '{key}'. Take it out."
            raise _error(document, (key,), reason)
    return _behaviors(document, top)


def as_yaml(behaviors: Mapping[str, Mapping[str, Any]]) -> str:
    data = {"behaviors": {name: dict(config) for name, config in behaviors.items()}}
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=100)


def _top_level(document: Document) -> _File:
    return _File() if document.data is None else require(document, _File)


def _behaviors(document: Document, top: _File) -> dict[str, dict[str, Any]]:
    configs = {name: config or {} for name, config in (top.behaviors or {}).items()}
    for name, config in configs.items():
        model = _model_for(document, name, config)
        if config:
            checked = require(document, model, ("behaviors", name))
            _check_keys(document, name, checked)
            if checked.severity:
                configs[name] = config | {"severity": checked.severity.value}
    return configs


def _model_for(document: Document, name: str, config: Mapping[str, Any]) -> type[_Config]:
    at, known = ("behaviors", name), behavior_names()
    if name in known and is_definition(config):
        raise _error(document, at, f"'{name}' is taken. Give your behavior a name of its own.")
    if name in known:
        return _MODELS.get(name, _Config) if name in BUILT_IN else _Plugin
    if not is_definition(config):
        new = " A new behavior needs 'custom_rules' or 'rubric'."
        hint = did_you_mean(name, known) or f"{new} Known: {', '.join(known)}."
        raise _error(document, at, f"'{name}' is not a known behavior.{hint}")
    if not KEBAB_CASE.fullmatch(name):
        reason = "A behavior's name must be lower-case words joined by hyphens: house-rules."
        raise _error(document, at, reason)
    return _Declared if "custom_rules" in config else _Rubric


def _check_keys(document: Document, name: str, config: _Config) -> None:
    at = ("behaviors", name)
    for key in config.model_extra or ():
        if key == "llm_client":
            raise _error(document, (*at, key), "For a model, write 'use_llm: true' here.")
        if hint := did_you_mean(key, _Config.model_fields, cutoff=0.85):
            raise _error(document, (*at, key), f"'{key}' is not a known key.{hint}")
    if config.rules:
        behavior = Settings({name: document.data["behaviors"][name]}).create(name)
        known = [rule.id for rule in behavior.get_rules()]
        for rule in (rule for rule in config.rules if rule not in known):
            hint = did_you_mean(rule, known) or f" Known: {', '.join(known) or 'none'}."
            reason = f"'{rule}' is not a known rule of {name}.{hint}"
            raise _error(document, (*at, "rules", rule), reason)


def _error(document: Document, keys: Keys, reason: str) -> DocumentError:
    return DocumentError(document.path, document.line_of(*keys), reason)
