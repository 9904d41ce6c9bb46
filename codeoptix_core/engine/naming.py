"""Keeps secrets out of names: those of the work, its agent, its task and its files."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from hashlib import sha256
from typing import Any

from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.masking import Mask, Secret
from codeoptix_core.semantic.secrets import secrets_in_text

# A name this long cannot be guessed from a few digits of its hash.
_UNGUESSABLE = 20


def with_names_masked(evaluation: Evaluation, secrets: Iterable[Secret]) -> Evaluation:
    names = _names_in(evaluation)
    # A password that is a plain word is often the project's name, and paths must stay usable.
    distinctive = (each for each in secrets if each.is_reported and not _is_wordy(each.value))
    mask = Mask(distinctive).including(each for name in names for each in secrets_in_text(name))
    masked_names = mask.texts(names)
    hidden = {name: masked_names[name] for name in names if masked_names[name] != name}
    if not hidden:
        return evaluation
    taken = set(names)
    for name, shown in hidden.items():
        # Two agents or files must not become one.
        if name == evaluation.agent and len(name) >= _UNGUESSABLE:
            shown += f" {sha256(name.encode(errors='replace')).hexdigest()[:4]}"
        while shown in taken:
            shown = shown.replace("•", "••", 1)
        taken.add(shown)
        hidden[name] = shown
    masked: Evaluation = _replaced(evaluation, hidden, mask)
    return masked


def _names_in(evaluation: Evaluation) -> list[str]:
    names = [evaluation.name, evaluation.agent, evaluation.task, evaluation.profile]
    names += [path for file in evaluation.files for path in (file.path, file.old_path)]
    if diff := evaluation.diff:
        names += [diff.base, diff.head, *(change.path for change in diff.files)]
    return list(dict.fromkeys(filter(None, names)))


def _is_wordy(value: str) -> bool:
    return value.replace("_", "").replace("-", "").isalpha() or len(value) < 6


def _replaced(value: Any, hidden: dict[str, str], mask: Mask) -> Any:
    """A name can stand anywhere: as a path, in a message, or in the text of another file."""
    if isinstance(value, str) and not isinstance(value, Enum):
        return hidden.get(value) or mask.text(value)
    if isinstance(value, tuple):
        return tuple(_replaced(each, hidden, mask) for each in value)
    if is_dataclass(value) and not isinstance(value, type):
        own = {each.name: getattr(value, each.name) for each in fields(value)}
        return replace(value, **{key: _replaced(each, hidden, mask) for key, each in own.items()})
    return value
