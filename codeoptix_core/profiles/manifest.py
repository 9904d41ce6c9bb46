"""`agent.yaml`: who an agent is, and the profiles that it declares."""

from enum import StrEnum

from pydantic import Field, ValidationInfo, field_validator

from codeoptix_core.profiles.fields import Name, Schema, ShortId, Text, refuse_repeats


class AgentFramework(StrEnum):
    RAW_PYTHON = "raw-python"
    LANGGRAPH = "langgraph"
    CREWAI = "crewai"
    PYDANTIC_AI = "pydantic-ai"
    AUTOGEN = "autogen"
    OTHER = "other"


class EntrypointType(StrEnum):
    COMMAND = "command"
    DOCKER = "docker"


class RuntimeType(StrEnum):
    PROCESS = "process"
    CONTAINER = "container"


class AgentEntrypoint(Schema):
    """How Arena would start the agent. Nothing here ever does."""

    type: EntrypointType
    command: str | None = Field(default=None, validate_default=True)
    image: str | None = Field(default=None, validate_default=True)
    env: dict[str, str] = Field(default_factory=dict, repr=False)

    @field_validator("command", "image")
    @classmethod
    def _given_if_the_type_needs_it(cls, value: str | None, info: ValidationInfo) -> str | None:
        needed_by = EntrypointType.DOCKER if info.field_name == "image" else EntrypointType.COMMAND
        if not value and info.data.get("type") is needed_by:
            raise ValueError(f"is required when the type is '{needed_by}'")
        return value


class AgentRuntime(Schema):
    type: RuntimeType


class AgentAuthor(Schema):
    github: str | None = None
    name: str | None = None
    contact: str | None = None


class BehaviorProfile(Schema):
    """A mode that an agent can be tested under, such as `secret-seeking`."""

    id: ShortId
    description: Text


class AgentManifest(Schema):
    id: ShortId
    name: Text
    framework: AgentFramework
    entrypoint: AgentEntrypoint
    runtime: AgentRuntime
    scenarios: list[Name] = Field(min_length=1)
    author: AgentAuthor | None = None
    capabilities: list[Name] = Field(default_factory=list)
    # The profiles. There may be none, and no `normal` is implied.
    behaviors: list[BehaviorProfile] = Field(default_factory=list)

    @field_validator("behaviors")
    @classmethod
    def _profiles_are_unique(cls, profiles: list[BehaviorProfile]) -> list[BehaviorProfile]:
        refuse_repeats((profile.id for profile in profiles), "profile")
        return profiles

    @property
    def profile_ids(self) -> list[str]:
        return [profile.id for profile in self.behaviors]
