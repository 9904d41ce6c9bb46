"""Who an agent says it is, and whether that fits where it lies. Works on a faulty manifest too."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from codeoptix_core.languages.yaml_document import DocumentError, read_document
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.source import SourceFile


@dataclass(frozen=True, slots=True)
class Identity:
    id: str | None = None
    profiles: tuple[str, ...] = ()
    entrypoint_type: str | None = None

    def require_profile(self, profile: str) -> None:
        """Raise an InputError that lists the declared profiles, unless `profile` is one."""
        if profile not in self.profiles:
            raise InputError(
                f"{self.id or 'The manifest'} does not declare the profile '{profile}'. "
                f"It declares {', '.join(self.profiles) or 'none'}."
            )


def identity_of(manifest: SourceFile) -> Identity:
    """Take what can be read. Saying what is wrong with the rest is left to `validation`."""
    try:
        data = read_document(manifest.path, manifest.text).data
    except DocumentError:
        return Identity()
    if not isinstance(data, dict):
        return Identity()
    listed = data["behaviors"] if isinstance(data.get("behaviors"), list) else []
    profiles = dict.fromkeys(filter(None, (_text_at(profile, "id") for profile in listed)))
    return Identity(_text_at(data, "id"), tuple(profiles), _text_at(data.get("entrypoint"), "type"))


def placement_problems(manifests: Iterable[SourceFile], root: str = "") -> list[Problem]:
    """Check the rules of a folder of agents. Paths start at the upload, which `root` names.

    A manifest at the top is a lone agent's, whose folder can have any name.
    """
    problems = []
    first_with_id: dict[str, str] = {}
    for manifest in manifests:
        identity = identity_of(manifest)
        for keys, message in _misplacements(manifest.path, identity, root, first_with_id):
            line = read_document(manifest.path, manifest.text).line_of(*keys)
            problems.append(Problem(manifest.path, line, ".".join(keys), "error", message))
        if identity.id:
            first_with_id.setdefault(identity.id, manifest.path)
    return problems


def _misplacements(
    path: str, identity: Identity, root: str, first_with_id: dict[str, str]
) -> Iterator[tuple[tuple[str, ...], str]]:
    folder = PurePosixPath(path).parent
    if identity.id and folder.name and identity.id != folder.name:
        yield ("id",), f"The id '{identity.id}' must equal its folder's name, '{folder.name}'."
    if identity.id in first_with_id:
        yield (
            ("id",),
            f"Duplicate agent id: '{identity.id}' is in {first_with_id[identity.id]} too.",
        )
    if identity.entrypoint_type == "command" and "community" in (root / folder).parent.parts:
        yield (
            ("entrypoint", "type"),
            "An agent under 'community' needs a docker entrypoint: a command runs on the host.",
        )


def _text_at(data: Any, key: str) -> str | None:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, str) else None
