"""Who an agent says it is, and whether that fits where it lies. Works on a faulty manifest too."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from codeoptix_core.formats.yaml_document import DocumentError, read_document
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
    """Check the rules of a folder of agents. Paths start at the upload, which `root` names."""
    files = list(manifests)
    misplaced = (problem for file in files for problem in folder_problems(file, root))
    return [*misplaced, *duplicate_id_problems(files)]


def folder_problems(manifest: SourceFile, root: str) -> Iterator[Problem]:
    identity = identity_of(manifest)
    folder = PurePosixPath(manifest.path).parent
    # A manifest at the top is a lone agent's, whose folder can have any name. So can an archive.
    is_archive = folder.suffix.lower() in (".zip", ".tar", ".gz", ".tgz")
    if identity.id and folder.name and not is_archive and identity.id != folder.name:
        message = f"The id '{identity.id}' must equal its folder's name, '{folder.name}'."
        yield _problem(manifest, "id", message)
    if identity.entrypoint_type == "command" and "community" in (root / folder).parent.parts:
        message = "An agent under 'community' needs a docker entrypoint, not a command."
        yield _problem(manifest, "entrypoint.type", message)


def duplicate_id_problems(manifests: Iterable[SourceFile]) -> Iterator[Problem]:
    first_paths: dict[str, str] = {}
    for manifest in manifests:
        name = identity_of(manifest).id
        if name and (first := first_paths.setdefault(name, manifest.path)) != manifest.path:
            yield _problem(manifest, "id", f"Duplicate agent id: '{name}' is in {first} too.")


def _problem(manifest: SourceFile, field: str, message: str) -> Problem:
    line = read_document(manifest.path, manifest.text).line_of(*field.split("."))
    return Problem(manifest.path, line, field, "error", message)


def _text_at(data: Any, key: str) -> str | None:
    value = data.get(key) if isinstance(data, dict) else None
    return value if isinstance(value, str) else None
