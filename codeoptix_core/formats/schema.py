"""Checks a document against a pydantic model, and words each fault plainly, with its line."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from codeoptix_core.formats.yaml_document import Document, DocumentError
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.evaluation import Problem

Model = TypeVar("Model", bound=BaseModel)
Keys = Sequence[str | int]
Fault = tuple[Keys, str]

_PLAIN_VALUE = re.compile(r"[\d.]+|true|false", re.IGNORECASE)
# What follows the field's name, by pydantic's error type. Braces take the error's context.
_WORDING = {
    error_type: wording
    for error_types, wording in {
        "missing": "is required",
        "string_type": "must be text",
        "list_type tuple_type set_type frozen_set_type": "must be a list, each item after a dash",
        "dict_type model_type model_attributes_type": "must hold keys and values",
        "bool_type bool_parsing": "must be true or false",
        "int_type int_parsing int_from_float": "must be a whole number",
        "float_type float_parsing finite_number": "must be a number",
        "datetime_type datetime_parsing datetime_from_date_parsing": "must be a date and time",
        "enum literal_error": "must be {expected}",
        "string_too_short": "must have at least {min_length} characters",
        "string_too_long": "must have at most {max_length} characters",
        "too_short": "must have at least {min_length} items",
        "too_long": "must have at most {max_length} items",
        "greater_than": "must be more than {gt}",
        "greater_than_equal": "must be {ge} or more",
        "less_than_equal": "must be {le} or less",
        "value_error": "{error}",
    }.items()
    for error_type in error_types.split()
}


def check(
    document: Document, model: type[Model], at: Keys = ()
) -> tuple[Model | None, list[Problem]]:
    """Give the model, or every problem at once. `at` leads to the part of the document to check.

    A validator's ValueError is read as following the field's name: "must start with a letter".
    """
    data = document.data
    for key in at:
        data = data[key]
    instance, faults = check_data(data, model, at)
    problems = [problem_at(document, keys, message) for keys, message in faults]
    return instance, sorted(problems, key=lambda problem: problem.line or 0)


def check_data(data: Any, model: type[Model], at: Keys = ()) -> tuple[Model | None, list[Fault]]:
    """Check data that comes from no file. `at` is put before the name of each field."""
    try:
        return model.model_validate(data), []
    except ValidationError as failure:
        return None, [_worded(model, at, error) for error in failure.errors()]


def require(document: Document, model: type[Model], at: Keys = ()) -> Model:
    """Give the model, or raise an InputError with one line for each problem."""
    instance, problems = check(document, model, at)
    if instance is None:
        errors = (DocumentError(one.path, one.line, one.message) for one in problems)
        raise InputError("\n".join(map(str, errors)))
    return instance


def problem_at(
    document: Document, keys: Keys, message: str, level: Literal["error", "warning"] = "error"
) -> Problem:
    return Problem(document.path, document.line_of(*keys), _field_name(keys), level, message)


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    """Give a sentence to append, with its leading space, or nothing if no name is close."""
    close = get_close_matches(word.lower(), list(known), n=1, cutoff=cutoff)
    return f" Did you mean '{close[0]}'?" if close else ""


def _worded(model: type[BaseModel], at: Keys, error: ErrorDetails) -> Fault:
    location = [key for key in error["loc"] if key != "[key]"]
    keys = [*at, *location]
    name = _field_name(keys)
    subject = f"'{name}'" if name else "The file"
    if error["type"] == "extra_forbidden":
        known = _keys_at(model, location[:-1])
        hint = did_you_mean(str(keys[-1]), known) or f" The keys are {', '.join(known)}."
        return keys, f"{subject} is not a known key.{hint}"
    fault = _fault(error)
    return keys, f"{subject} {fault}{'' if fault.endswith('?') else '.'}{_hint(error)}"


def _fault(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    if (error["input"] is None and error["type"] != "value_error") or context.get(
        "min_length"
    ) == 1:
        return "is empty"
    if error["type"] in _WORDING:
        return _WORDING[error["type"]].format_map(context).rstrip(".")
    return f"is not valid: {error['msg'].lower()}"


def _hint(error: ErrorDetails) -> str:
    """Never repeats the value, which could be a secret."""
    value = error["input"]
    if error["type"] == "string_type" and isinstance(value, int | float):
        kind = str(value).lower() if isinstance(value, bool) else "a number"
        return f" Without quotes it is read as {kind}: put it in quotes."
    if error["type"] in ("float_type", "int_type", "bool_type") and isinstance(value, str):
        return " Write it without quotes." if _PLAIN_VALUE.fullmatch(value) else ""
    if error["type"] in ("enum", "literal_error") and isinstance(value, str):
        return did_you_mean(value, error["ctx"]["expected"].split("'")[1::2])
    return ""


def _field_name(keys: Keys) -> str | None:
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
    return name.removeprefix(".") or None


def _keys_at(model: type[BaseModel], location: Keys) -> list[str]:
    for key in location:
        if isinstance(key, str) and key in model.model_fields:
            model = _model_in(model.model_fields[key].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    """Find the model inside an annotation such as `list[Model] | None`."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
