"""Brings a notebook whose bulk is its outputs under the limit for one file."""

import json
from typing import Any

from codeoptix_core.intake.text import parse_json
from codeoptix_core.model.errors import InputError


def without_bulk(text: str, limit: int) -> str | None:
    """Drop pictures, then the largest outputs, until the rest fits. None if it never does."""
    # Each value takes far more memory once parsed than it does as text.
    if text.count(",") + text.count("[") > limit:
        return None
    try:
        notebook = parse_json(text, "it")
    except InputError:
        return None
    cells = _objects_at(notebook, "cells")
    outputs = [output for cell in cells for output in _objects_at(cell, "outputs")]
    for cell in cells:
        cell.pop("attachments", None)
    for output in outputs:
        if isinstance(data := output.get("data"), dict):
            output["data"] = {kind: data[kind] for kind in data if not kind.startswith("image/")}
    if cells and isinstance(notebook.get("metadata"), dict):
        notebook["metadata"].pop("widgets", None)
    excess = len(_as_text(notebook)) - limit
    for size, index in sorted(((len(_as_text(o)), i) for i, o in enumerate(outputs)), reverse=True):
        if excess <= 0:
            break
        outputs[index].clear()
        excess -= size - len("{}")
    return _as_text(notebook) if excess <= 0 else None


def _objects_at(parent: Any, key: str) -> list[dict[str, Any]]:
    values = parent.get(key) if isinstance(parent, dict) else None
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def _as_text(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
