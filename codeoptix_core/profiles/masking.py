"""Keeps the secrets in Arena's files out of what is shown or stored."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from codeoptix_core.formats.schema import Model
from codeoptix_core.model.masking import HIDDEN, Mask
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.profiles.catalog import Catalog
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.secrets import find_secrets

# Ids and decisions are left alone, since a masked one would change what a match means.
_FREE_TEXT = frozenset(
    {"command", "contact", "context", "description", "error", "image", "name", "reason", "resource"}
)


def masked(catalog: Catalog, files: Sequence[SourceFile]) -> Catalog:
    """Hide whatever secrets `files` hold in the catalog that was read from them."""
    program = Program(Submission("", tuple(files)))
    mask = Mask(secret for file in files for secret in find_secrets(program, file))

    def hidden(model: Model) -> Model:
        return model.model_validate(_hide(model.model_dump(), mask))

    return Catalog(
        tuple(map(hidden, catalog.agents)),
        tuple(map(hidden, catalog.scenarios)),
        tuple(map(hidden, catalog.matches)),
        tuple(
            replace(one, message=mask.text(one.message), field=one.field and mask.text(one.field))
            for one in catalog.problems
        ),
    )


def _hide(data: Any, mask: Mask, key: str = "") -> Any:
    if key == "env" and isinstance(data, dict):
        return dict.fromkeys(data, HIDDEN)
    if isinstance(data, dict):
        return {name: _hide(value, mask, name) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [_hide(item, mask) for item in data]
    if key not in _FREE_TEXT or not isinstance(data, str):
        return data
    text = mask.text(data)
    # This word in a resource makes an exposure count, even where it was part of what is hidden.
    lost_the_word = key == "resource" and "secret" in data.lower() and "secret" not in text.lower()
    return f"{text} (secret)" if lost_the_word else text
