"""What is known of each language's frameworks, read from the file named after the language."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from codeoptix_core.languages import Language


@dataclass(frozen=True, slots=True)
class Frameworks:
    """`python.toml` explains each field."""

    packages: list[str]
    route_readers: list[str]
    route_hint: re.Pattern[str]
    route_file: re.Pattern[str]
    applications: list[str]
    routers: list[str]
    guards: Mapping[str, list[str]]
    entries: list[Mapping[str, Any]]
    entry_hint: re.Pattern[str]


@cache
def frameworks_of(language: Language) -> Frameworks:
    path = Path(__file__).with_name(f"{language.name}.toml")
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    for key in ("route_hint", "route_file", "entry_hint"):
        data[key] = re.compile("|".join(data.get(key, ())) or "(?!)")
    return Frameworks(**data)
