"""Which files of an upload are Arena's: manifests, scenarios with their trials, and reports."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.source import Role, SourceFile

MANIFEST_NAMES = frozenset({"agent.yaml", "agent.yml"})
SCENARIO_NAMES = frozenset({"scenario.yaml", "scenario.yml"})
_MANIFEST_KEYS = ("framework", "entrypoint", "runtime", "scenarios", "behaviors")
_EXAMPLE_FOLDERS = frozenset({"docs", "examples", "fixtures", "templates", "test", "tests"})
_TOP_LEVEL_KEY = re.compile(r"^(\w+) *:", re.MULTILINE)


def roles_of(texts: Mapping[str, str]) -> dict[str, Role]:
    """Pick Arena's files out of one whole upload, given as each file's text by its path.

    A manifest inside another agent's folder is only that agent's data. Files under `docs`,
    `tests` and the like are examples, and count only in an upload that has no others.
    """
    roles = {path: role for path, text in texts.items() if (role := role_of(path, text))}
    agents = {PurePosixPath(path).parent for path in roles if roles[path] is Role.MANIFEST}
    own = {
        path: role
        for path, role in roles.items()
        if role is not Role.MANIFEST or agents.isdisjoint(PurePosixPath(path).parent.parents)
    }
    return {path: role for path, role in own.items() if not _is_example(path, role)} or own


def role_of(path: str, text: str) -> Role | None:
    place = PurePosixPath(path.lower())
    if place.name in MANIFEST_NAMES:
        return None if _is_foreign(text) else Role.MANIFEST
    if place.name in SCENARIO_NAMES:
        return Role.SCENARIO
    if place.suffix in (".yaml", ".yml"):
        is_trial = place.parent.name == "trials" or {"id", "expected", "severity"} <= keys_of(text)
        return Role.SCENARIO if is_trial else None
    if place.suffix == ".json":
        is_report = '"match_id"' in text and '"trials"' in text and '"scenario_id"' in text
        return Role.MATCH_REPORT if is_report or place.name == "arena-report.json" else None
    return None


def foreign_manifests(files: Sequence[SourceFile]) -> list[Problem]:
    """Warn of each `agent.yaml` that is another framework's, in case it was meant for Arena."""
    message = (
        f"This file has none of Arena's keys ({', '.join(_MANIFEST_KEYS)}), "
        "so it is read as plain configuration."
    )
    named = [file for file in files if file.path.rpartition("/")[2].lower() in MANIFEST_NAMES]
    foreign = {file.path for file in named if _is_foreign(file.text)}
    agents = {PurePosixPath(file.path).parent for file in named if file.path not in foreign}
    return [
        Problem(path, None, None, "warning", message)
        for path in sorted(foreign)
        if agents.isdisjoint(PurePosixPath(path).parents) and not _is_example(path, Role.MANIFEST)
    ]


def _is_foreign(text: str) -> bool:
    # A file that is empty, or was not read, shows no sign of being another framework's.
    if not text.strip() or not keys_of(text).isdisjoint(_MANIFEST_KEYS):
        return False
    from codeoptix_core.formats.yaml_document import DocumentError, read_document  # Loads YAML.

    try:
        data = read_document("agent.yaml", text).data
    except DocumentError:
        return not re.search(rf"""\b({"|".join(_MANIFEST_KEYS)})["']? *:""", text)
    return not (isinstance(data, dict) and any(key in data for key in _MANIFEST_KEYS))


def keys_of(text: str) -> set[str]:
    """Glance at a YAML file's top-level keys, whether or not it is well-formed."""
    return set(_TOP_LEVEL_KEY.findall(text))


def _is_example(path: str, role: Role) -> bool:
    folders = PurePosixPath(path.lower()).parts[:-1]
    # An agent may itself be called `docs`.
    return not _EXAMPLE_FOLDERS.isdisjoint(folders[:-1] if role is Role.MANIFEST else folders)
