"""The parts of a SARIF 2.1.0 log that we read. Tools write far more, which is passed over."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

Level = Literal["none", "note", "warning", "error"]
Line = Annotated[int, Field(ge=0, le=1_000_000_000)]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class Message(_Part):
    text: str = ""
    id: str = ""
    arguments: list[str] = []


class ArtifactLocation(_Part):
    uri: str = ""
    index: int = -1


class Region(_Part):
    start_line: Line | None = None
    end_line: Line | None = None
    start_column: int | None = None
    end_column: int | None = None
    snippet: Message = Message()


class PhysicalLocation(_Part):
    artifact_location: ArtifactLocation = ArtifactLocation()
    region: Region = Region()


class Location(_Part):
    physical_location: PhysicalLocation = PhysicalLocation()
    message: Message = Message()


class Step(_Part):
    location: Location = Location()


class ThreadFlow(_Part):
    locations: list[Step] = []


class CodeFlow(_Part):
    thread_flows: list[ThreadFlow] = []


class Configuration(_Part):
    level: Level = "warning"


class Rule(_Part):
    id: str = ""
    name: str = ""
    short_description: Message = Message()
    full_description: Message = Message()
    help_uri: str = ""
    message_strings: dict[str, Message] = {}
    default_configuration: Configuration = Configuration()
    properties: dict[str, Any] = {}


class Component(_Part):
    name: str
    rules: list[Rule] = []


class Tool(_Part):
    driver: Component
    extensions: list[Component] = []


class Result(_Part):
    rule_id: str = ""
    rule_index: int = -1
    rule: Rule = Rule()
    kind: str = "fail"
    level: Level | None = None
    baseline_state: str = ""
    message: Message = Message()
    locations: list[Location] = []
    code_flows: list[CodeFlow] = []
    properties: dict[str, Any] = {}


class Artifact(_Part):
    location: ArtifactLocation = ArtifactLocation()


class Run(_Part):
    tool: Tool
    results: list[Result] | None = None
    artifacts: list[Artifact] = []


class Log(_Part):
    runs: list[Run]
