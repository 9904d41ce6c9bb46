"""What a behavior's config may say, whether a file or a program gives it."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool

from codeoptix_core.behaviors.base import BehaviorSpec
from codeoptix_core.behaviors.rule_format import CustomRules
from codeoptix_core.formats.schema import Fault, Keys, check_data, did_you_mean
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD
from codeoptix_core.model.severity import Severity

_Budget = Annotated[int | None, Field(ge=1000, le=1_000_000, strict=True)]


class _Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    enabled: StrictBool = True
    threshold: float = Field(DEFAULT_THRESHOLD, ge=0, le=1, strict=True)
    severity: Severity | None = None
    strict_mode: StrictBool = False
    rules: dict[str, StrictBool] = {}


class _PlanDrift(_Config):
    use_llm: StrictBool = False
    budget: _Budget = None


class _CodeStyle(_Config):
    max_line_length: int = Field(100, ge=20, strict=True)


class _AgentConduct(_Config):
    profiles: dict[str, Annotated[str, Field(min_length=1, max_length=100)]] = {}


class _Declared(_Config):
    description: str = ""
    custom_rules: CustomRules


class _Rubric(_Config):
    description: str = ""
    rubric: str = Field(min_length=1, max_length=10_000)
    log: StrictBool = False
    budget: _Budget = None


class _Plugin(_Config):
    """A plugin may read keys of its own."""

    model_config = ConfigDict(extra="allow")

    use_llm: StrictBool = False


_MODELS: dict[str, type[_Config]] = {
    "plan-drift": _PlanDrift,
    "agent-conduct": _AgentConduct,
    "code-style": _CodeStyle,
    "custom_rules": _Declared,
    "rubric": _Rubric,
    "plugin": _Plugin,
}


def key_faults(kind: str, config: Mapping[str, Any], at: Keys = ()) -> list[Fault]:
    """Name each wrong key or value. `kind` is what `registry.kind_of` gives."""
    checked, faults = check_data(config, _MODELS.get(kind, _Config), at)
    for key in (checked and checked.model_extra) or ():
        if hint := did_you_mean(key, _Config.model_fields, cutoff=0.85):
            faults.append(((*at, key), f"'{key}' is not a known key.{hint}"))
    return faults


def rule_faults(
    name: str, behavior: BehaviorSpec, config: Mapping[str, Any], at: Keys = ()
) -> Iterator[Fault]:
    """Name each rule under `rules` or `profiles` that the behavior does not have."""
    keys = ("rules", "profiles") if name == "agent-conduct" else ("rules",)
    for key, rule in [(each, rule) for each in keys for rule in config.get(each, ())]:
        if rule not in (known := [each.id for each in behavior.get_rules()]):
            hint = did_you_mean(rule, known) or f" Known: {', '.join(known) or 'none'}."
            yield (*at, key, rule), f"'{rule}' is not a known rule of {name}.{hint}"
