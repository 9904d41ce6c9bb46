"""One agent's folder: who it is by its manifest, and its output under each profile."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from codeoptix_core.intake import skipping
from codeoptix_core.intake.batch import Batch, Unread
from codeoptix_core.intake.loading import skipped
from codeoptix_core.intake.roles import is_code, moved
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission

if TYPE_CHECKING:
    from codeoptix_core.profiles.identity import Identity

_OUTPUTS = "outputs/"


def identity_in(files: Iterable[SourceFile]) -> "Identity | None":
    """Read the id and profiles of the manifest among a submission's files, if it has one."""
    manifest = next((file for file in files if file.role is Role.MANIFEST), None)
    if manifest is None:
        return None
    from codeoptix_core.profiles.identity import identity_of  # Loads YAML.

    return identity_of(manifest)


def with_profile(submission: Submission, profile: str) -> Submission:
    """Mark a submission's profile. Its manifest, if it has one, must declare it."""
    if identity := identity_in(submission.files):
        identity.require_profile(profile)
    return replace(submission, profile=profile)


def with_outputs(submission: Submission) -> Batch:
    """Name the agent, and make a submission of each `outputs/<profile>/` in its folder."""
    identity = identity_in(submission.files)
    if identity is None:
        return Batch((submission,))
    agent = replace(submission, agent=identity.id)
    outputs = {
        profile: files
        for profile, files in subfolders(agent.files, _OUTPUTS).items()
        if profile in identity.profiles or any(map(is_code, files))
    }
    folders = tuple(f"{_OUTPUTS}{profile}/" for profile in outputs)
    own = replace(agent, files=tuple(f for f in agent.files if not f.path.startswith(folders)))
    submissions = [own] if any(map(is_code, own.files)) or not outputs else []
    unread = []
    for profile, files in outputs.items():
        try:
            submissions.append(_output(own, profile, files))
        except InputError as error:
            name = f"{agent.name}/{_OUTPUTS}{profile}"
            unread.append(Unread(name, f"{name}: {error}"))
    return Batch(tuple(submissions), tuple(unread))


def _output(agent: Submission, profile: str, files: list[SourceFile]) -> Submission:
    """An output answers to the agent's manifest, and to its plans if it brings none."""
    own_roles = {file.role for file in files}
    inherited = [
        replace(file, path=f"../../{file.path}")
        for file in agent.files
        if file.role in {Role.MANIFEST, Role.PLAN} - own_roles
    ]
    output = replace(agent, name=f"{agent.name} ({profile})", files=(*files, *inherited))
    return with_profile(output, profile)


def subfolders(files: Sequence[SourceFile], parent: str = "") -> dict[str, list[SourceFile]]:
    """Sort files by the folder directly under `parent` that holds them, as that folder's own."""
    folders: dict[str, list[SourceFile]] = {}
    for file in files:
        folder, _, path = file.path.removeprefix(parent).partition("/")
        if path and file.path.startswith(parent):
            folders.setdefault(folder, []).append(_inside(f"{parent}{folder}/", file, path))
    return folders


def _inside(folder: str, file: SourceFile, path: str) -> SourceFile:
    """A link that leaves the folder leads to nothing that is read with it."""
    target = skipping.link_target(file.reason or "")
    if target is None:
        return moved(file, path)
    if target.startswith(folder):
        return skipped(path, skipping.read_elsewhere(target.removeprefix(folder) or "./"))
    return skipped(path, skipping.LINKED_FOLDER if target.endswith("/") else skipping.LINK)
