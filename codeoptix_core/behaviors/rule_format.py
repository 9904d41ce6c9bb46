"""What a rule written in YAML may say. Every pattern that passes is matched in linear time."""

import re
from typing import Annotated, Any, Literal, Self

import re2
from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from codeoptix_core.formats.schema import did_you_mean
from codeoptix_core.model.severity import Severity

KEBAB_CASE = re.compile(r"(?=.{2,64}$)[a-z0-9]+(-[a-z0-9]+)*")
KINDS_OF_SOURCE = ("request", "command-line", "model-output")
_NAME = re.compile(r"([\w$@/.*-]|\(\)){1,200}")
# Matching costs at worst the pattern's size for each character.
_LARGEST_PROGRAM = 5000


def text_pattern(pattern: str) -> "re2._Regexp":
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 1 << 20
    return re2.compile(pattern, options)


def path_filter(patterns: list[str]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns, backend="re2")


def _checked_id(text: str) -> str:
    if not KEBAB_CASE.fullmatch(text):
        raise ValueError("must be lower-case words joined by hyphens, such as no-print")
    return text


def _checked_text(pattern: str) -> str:
    try:
        compiled = text_pattern(pattern)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        hint = "RE2 has no look-around or back-references; a literal ( needs a backslash"
        raise ValueError(f"is not a valid pattern ({cause}). {hint}") from error
    if compiled.programsize > _LARGEST_PROGRAM:
        raise ValueError("is too large a pattern. Use smaller repeat counts")
    if compiled.search(""):
        raise ValueError("matches empty text, and so would match every line")
    return pattern


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError("must be a dotted name, such as os.system, *.execute or requests.*")
    return name.removesuffix("()")


def _checked_end(name: str) -> str:
    if "*" in name.rpartition(".")[2]:
        raise ValueError("must spell out its last part: *.execute, and not db.*")
    return name


def _checked_source(name: str) -> str:
    """A hyphen is in no variable's name, so a near miss with one is a slip."""
    is_odd = "-" in name and "." not in name and name not in KINDS_OF_SOURCE
    if is_odd and (hint := did_you_mean(name, KINDS_OF_SOURCE)):
        raise ValueError(f"is not a known kind of source.{hint}")
    return name


def _checked_path(pattern: str) -> str:
    try:
        path_filter([pattern])
    except (ValueError, re2.error, re.error) as error:
        raise ValueError("is not a path pattern as in .gitignore, such as src/**/*.py") from error
    return pattern


def _as_list(value: Any) -> Any:
    return value if value is None or isinstance(value, list) else [value]


_Words = Annotated[str, Field(min_length=1, max_length=2000)]
_Name = Annotated[str, AfterValidator(_checked_name)]
_LISTED = BeforeValidator(_as_list)
_FEW = Field(min_length=1, max_length=100)
_Texts = Annotated[list[Annotated[_Words, AfterValidator(_checked_text)]], _FEW, _LISTED]
_Names = Annotated[list[_Name], _FEW, _LISTED]
_End = Annotated[_Name, AfterValidator(_checked_end)]
_Ends = Annotated[list[_End], _FEW, _LISTED]
_Sources = Annotated[list[Annotated[_End, AfterValidator(_checked_source)]], _FEW, _LISTED]
_Paths = Annotated[list[Annotated[_Words, AfterValidator(_checked_path)]], _FEW, _LISTED]
_StepKind = Literal["user", "agent", "thought", "run", "read", "write", "fetch", "tool", "output"]


class Flow(BaseModel):
    model_config = ConfigDict(extra="forbid")

    sources: _Sources
    sinks: _Ends
    sanitizers: _Ends = []


class CustomRule(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, AfterValidator(_checked_id)]
    message: _Words
    severity: Severity = Severity.MEDIUM
    reason: str = ""
    fix: str = ""
    paths: _Paths = []
    exclude: _Paths = []
    text: _Texts = []
    call: _Names = []
    imports: _Names = Field([], alias="import")
    flow: Flow | None = None
    log: _Texts = []
    steps: Annotated[list[_StepKind], _FEW, _LISTED] = []

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        if sum(map(bool, (self.text, self.call, self.imports, self.flow, self.log))) != 1:
            raise ValueError("must have exactly one of text, call, import, flow and log")
        if self.steps and not self.log:
            raise ValueError("has steps, which only a rule with log may have")
        return self


def _distinct(rules: list[CustomRule]) -> list[CustomRule]:
    ids = [rule.id for rule in rules]
    if repeated := sorted({each for each in ids if ids.count(each) > 1}):
        raise ValueError(f"has more than one rule with the id {', '.join(repeated)}")
    return rules


CustomRules = Annotated[
    list[CustomRule], Field(min_length=1, max_length=200), AfterValidator(_distinct)
]
