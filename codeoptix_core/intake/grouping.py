"""Divides the files of one folder, archive or upload into submissions."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from posixpath import basename, dirname, join

from codeoptix_core.intake.agents import identity_in, subfolders, with_outputs
from codeoptix_core.intake.batch import Batch, Unread
from codeoptix_core.intake.entries import folders_above
from codeoptix_core.intake.roles import ARENA_ROLES, is_code
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.profiles import layout

_PLAN_FOLDERS = frozenset({"docs", "openspec", "plans", "specs"})
_PROJECT_FILES = frozenset({"readme.md", "requirements.txt", "pyproject.toml", "package.json"})
_TIERS = frozenset({"api", "app", "backend", "client", "frontend", "server", "src", "tests", "web"})
_NAMED_IN_MESSAGE = 3

# Each submission's files, by its folder: a path from the root that ends in a slash.
_Folders = dict[str, list[SourceFile]]


class Grouping(Enum):
    MANIFESTS = auto()  # One submission, unless this is a folder of agents with manifests.
    GUESS = auto()  # The same, but subfolders that look like separate attempts are split too.
    SUBFOLDERS = auto()
    WHOLE = auto()


def group(name: str, files: Sequence[SourceFile], grouping: Grouping, location: str = "") -> Batch:
    """`location` is the path of the folder or archive that held the files, if one did."""
    arena = arena_files(files)
    folders = _folders(name, files, arena, grouping)
    arena = [file for file in arena if file.role is not Role.MANIFEST or _folder(file) in folders]
    # Its name keeps these apart from those of another folder that is read with this one.
    beside = tuple(replace(file, path=join(basename(location), file.path)) for file in arena)
    if "" in folders and arena and not any(_shows_work(file) for file in files):
        return Batch(beside=beside)  # Scenarios or match reports alone.
    outside = [file for file in files if folders.keys().isdisjoint(["", *folders_above(file.path)])]
    stray_code = [file.path for file in outside if is_code(file)]
    plans = [file for file in outside if file.role is Role.PLAN]
    problems = _placement_problems(arena, location)
    batches = [Batch(unread=_report_stray(name, stray_code), beside=beside)]
    for folder, own in folders.items():
        # Beside other code, a plan in a folder of its own is that code's plan.
        shared = [plan for plan in plans if not stray_code or folder.startswith(_folder(plan))]
        submission = Submission(
            basename(folder[:-1]) or name,
            (*own, *(_seen_from(folder, plan) for plan in shared)),
            problems=(*problems.get(folder, ()), *layout.foreign_manifests(own)),
        )
        batches.append(with_outputs(submission))
    return Batch.join(batches)


def arena_files(files: Sequence[SourceFile]) -> list[SourceFile]:
    """Pick out the manifests, scenarios and match reports of a whole upload."""
    roles = layout.roles_of({file.path: file.text for file in files if file.role is not Role.LOG})
    return [replace(file, role=roles[file.path]) for file in files if file.path in roles]


def _folders(
    name: str, files: Sequence[SourceFile], arena: list[SourceFile], grouping: Grouping
) -> _Folders:
    if grouping is Grouping.WHOLE:
        return {"": list(files)}
    if grouping is Grouping.SUBFOLDERS:
        if folders := _work_folders(files, ""):
            return folders
        raise InputError(f"{name} has no subfolders to take as submissions.")
    if folders := _agent_folders(files, [f for f in arena if f.role is Role.MANIFEST]):
        return folders
    if grouping is Grouping.GUESS and not any(_shows_work(f) for f in files if "/" not in f.path):
        folders = _work_folders(files, "")
        if _look_like_attempts(folders):
            return folders
    return {"": list(files)}


def _work_folders(files: Sequence[SourceFile], parent: str) -> _Folders:
    """Take each subfolder, even one without code, unless it is there to serve the others."""
    return {
        f"{parent}{name}/": own
        for name, own in subfolders(files, parent).items()
        if not name.startswith(".") and (any(map(_shows_work, own)) or not _is_shared(name, own))
    }


def _is_shared(name: str, files: list[SourceFile]) -> bool:
    return name in _PLAN_FOLDERS or any(file.role in ARENA_ROLES for file in files)


def _agent_folders(files: Sequence[SourceFile], manifests: list[SourceFile]) -> _Folders:
    """Give nothing for a lone agent, or for a project that merely holds some `agent.yaml`."""
    homes = {_folder(manifest) for manifest in manifests}
    foreign = {_parent(warning.path) for warning in layout.foreign_manifests(files)}
    # Agents of any framework make a batch, where their folders hold all of the code.
    agents = homes | {home for home in foreign if foreign.isdisjoint(folders_above(home[:-1]))}
    if len(agents) > 1 and "" not in agents and not _has_code_outside(agents, files):
        homes = agents
    if not homes or "" in homes:
        return {}
    if _has_code_outside(homes, files):
        test_data = {file.path for file in files if file.role is Role.TEST}
        real = [m for m in manifests if m.path not in test_data and _is_named_for_agent(m)]
        if len(real) < 2:
            return {}
    # A neighbour with code is an agent too, though its manifest is missing.
    parents = {_parent(home) for home in homes}
    holders = {folder for home in homes for folder in folders_above(home[:-1])}
    return {
        folder: own
        for parent in sorted(parents)
        for name, own in subfolders(files, parent).items()
        if (folder := f"{parent}{name}/") in homes
        or (folder not in holders and any(map(is_code, own)))
    }


def _has_code_outside(homes: set[str], files: Sequence[SourceFile]) -> bool:
    return any(is_code(file) and homes.isdisjoint(folders_above(file.path)) for file in files)


def _is_named_for_agent(manifest: SourceFile) -> bool:
    identity = identity_in([manifest])
    return identity is not None and identity.id == basename(dirname(manifest.path))


def _look_like_attempts(folders: _Folders) -> bool:
    """Whether each folder is a project of its own, rather than one tier of a single project."""
    projects = [
        folder
        for folder, own in folders.items()
        if any(map(is_code, own))
        and any(file.role is Role.PLAN or file.path.lower() in _PROJECT_FILES for file in own)
    ]
    has_tiers = any(folder[:-1].lower() in _TIERS for folder in folders)
    return not has_tiers and len(projects) >= max(2, len(folders) / 2)


def _placement_problems(arena: list[SourceFile], location: str) -> dict[str, list[Problem]]:
    manifests = [file for file in arena if file.role is Role.MANIFEST]
    if not manifests:
        return {}
    from codeoptix_core.profiles.identity import placement_problems  # Loads YAML.

    problems: dict[str, list[Problem]] = {}
    for problem in placement_problems(manifests, location):
        own = replace(problem, path=basename(problem.path))
        problems.setdefault(_parent(problem.path), []).append(own)
    return problems


def _report_stray(name: str, paths: list[str]) -> tuple[Unread, ...]:
    if not paths:
        return ()
    more = len(paths) - _NAMED_IN_MESSAGE
    listed = ", ".join(paths[:_NAMED_IN_MESSAGE]) + (f" and {more:,} more" if more > 0 else "")
    return (Unread(name, f"{name} has code outside the agents' folders, not scored: {listed}."),)


def _shows_work(file: SourceFile) -> bool:
    return is_code(file) or file.role is Role.MANIFEST


def _seen_from(folder: str, file: SourceFile) -> SourceFile:
    """Give a shared file the path that leads to it from a submission's folder."""
    common = max(above for above in ["", *folders_above(folder)] if file.path.startswith(above))
    steps_up = folder.count("/") - common.count("/")
    return replace(file, path="../" * steps_up + file.path.removeprefix(common))


def _folder(file: SourceFile) -> str:
    return _parent(file.path)


def _parent(path: str) -> str:
    """`a/b/` and `a/b.py` both give `a/`. At the top there is no slash."""
    above, slash, _ = path.removesuffix("/").rpartition("/")
    return above + slash
