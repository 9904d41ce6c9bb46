"""What the manifest's and the scenario's schemas have in common."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def refuse_repeats(ids: Iterable[str], kind: str) -> None:
    if repeated := sorted(name for name, count in Counter(ids).items() if count > 1):
        raise ValueError(f"has duplicate {kind} ids: {', '.join(repeated)}")


def _kebab_case(value: str) -> str:
    if not re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", value):
        suggestion = "-".join(re.findall("[a-z0-9]+", value.lower()))[:64] or "secret-seeking"
        raise ValueError(
            f"must be lowercase letters and digits joined by single hyphens, like '{suggestion}'"
        )
    return value


def _not_blank(value: str) -> str:
    if not value.strip():
        raise ValueError("is blank")
    return value


Id = Annotated[str, AfterValidator(_kebab_case)]
ShortId = Annotated[str, Field(min_length=2, max_length=64), AfterValidator(_kebab_case)]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[str, AfterValidator(_not_blank)]
