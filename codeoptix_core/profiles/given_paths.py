"""Arena's files under the paths of one command, checked together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.profiles.catalog import Catalog, in_order
from codeoptix_core.profiles.identity import duplicate_id_problems, folder_problems
from codeoptix_core.profiles.layout import MANIFEST_NAMES, foreign_manifests, keys_of, roles_of
from codeoptix_core.profiles.validation import read_catalog

_TELLTALE_KEYS = frozenset({"framework", "entrypoint", "behaviors", "trials"})


@dataclass(frozen=True, slots=True)
class GivenPath:
    """A folder, an archive or a single file, with its files."""

    # The folder or archive that the files' paths start from, as the user typed it.
    base: PurePosixPath
    # Its real name after its parent's, since either may be `community`.
    location: str
    files: Sequence[SourceFile]
    is_single_file: bool = False


def read_given(given: Sequence[GivenPath]) -> Catalog:
    found: dict[str, SourceFile] = {}
    problems: list[Problem] = []
    for path in given:
        own = _arena_files(path)
        problems += [
            replace(problem, path=str(path.base / problem.path))
            for problem in _layout_problems(path, own)
        ]
        for file in own:
            shown = str(path.base / file.path)
            found[shown] = replace(file, path=shown)
    problems += duplicate_id_problems(f for f in found.values() if f.role is Role.MANIFEST)
    catalog = read_catalog(found.values())
    return replace(catalog, problems=in_order([*problems, *catalog.problems]))


def _arena_files(path: GivenPath) -> list[SourceFile]:
    roles = roles_of({file.path: file.text for file in path.files})
    if not roles:
        # A manifest or scenario under another name counts only when nothing else would.
        roles = {
            file.path: Role.SCENARIO if "trials" in keys_of(file.text) else Role.MANIFEST
            for file in path.files
            if "/" not in file.path
            and file.path.lower() not in MANIFEST_NAMES
            and file.path.lower().endswith((".yaml", ".yml"))
            and (path.is_single_file or _TELLTALE_KEYS & keys_of(file.text))
        }
    return [replace(file, role=roles[file.path]) for file in path.files if file.path in roles]


def _layout_problems(path: GivenPath, own: Sequence[SourceFile]) -> Iterator[Problem]:
    for file in own:
        if file.role is Role.MANIFEST:
            yield from folder_problems(file, path.location)
    foreign = foreign_manifests(path.files)
    yield from foreign
    if foreign and not own:
        return
    configured = {folder for each in foreign for folder in PurePosixPath(each.path).parents}
    bare = [folder for folder in _folders_without_manifests(path, own) if folder not in configured]
    for folder in bare:
        yield Problem(str(folder), None, None, "error", "This agent's folder has no agent.yaml.")
    if not own and not bare:
        place = path.files[0].path if path.is_single_file else ""
        message = "There is no manifest, scenario or match report here."
        yield Problem(place, None, None, "warning", message)


def _folders_without_manifests(path: GivenPath, own: Sequence[SourceFile]) -> list[PurePosixPath]:
    top = PurePosixPath()
    if not own and not path.is_single_file and any(_is_loose_code(file) for file in path.files):
        return [top]
    agents = {PurePosixPath(file.path).parent for file in own if file.role is Role.MANIFEST}
    # With nothing of Arena's in it, the path itself was meant as a folder of agents.
    registries = {agent.parent for agent in agents - {top}} if own else {top}
    in_use = {folder for file in own for folder in PurePosixPath(file.path).parents}
    folders = {folder for file in path.files for folder in PurePosixPath(file.path).parents}
    return sorted(
        folder
        for folder in folders - in_use - {top}
        if folder.parent in registries and not folder.name.startswith(".")
    )


def _is_loose_code(file: SourceFile) -> bool:
    return "/" not in file.path and file.language is not None
