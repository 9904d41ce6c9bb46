"""Column types that give back what they were given, on SQLite and PostgreSQL alike."""

import json
import re
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import DateTime, Dialect, Enum, Text, TypeDecorator

# PostgreSQL refuses NUL and UTF-8 has no lone surrogates. They are stored as U+FFFF, which is
# not a character, followed by their code.
_UNSTORABLE = re.compile("[\0\ud800-\udfff\uffff]")
_ESCAPED = re.compile("\uffff([0-9a-f]{4})")

_adapter = cache(TypeAdapter)


def to_json(shape: Any, value: object) -> str:
    """Defaults are left out, so a field added later changes neither old rows nor digests."""
    data = _adapter(shape).dump_python(value, exclude_defaults=True)
    return json.dumps(data, separators=(",", ":"), default=_as_json_data)


def _as_json_data(value: object) -> object:
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


def from_json(shape: Any, text: str | bytes) -> Any:
    return _adapter(shape).validate_python(json.loads(text))


class AnyText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub(lambda match: f"\uffff{ord(match[0]):04x}", value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)


class Document(TypeDecorator[Any]):
    """A value of the given type, such as a dataclass of the model, kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: object, dialect: Dialect) -> str | None:
        return None if value is None else to_json(self.shape, value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else from_json(self.shape, value)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no time zone, so neither database is asked to."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def one_of(choices: type[StrEnum]) -> Enum:
    """Store members by value and with no constraint, so a new member needs no migration."""
    return Enum(choices, native_enum=False, length=32, values_callable=_values)


def _values(choices: type[StrEnum]) -> list[str]:
    return [choice.value for choice in choices]
