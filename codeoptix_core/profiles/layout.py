"""Which files of an upload are Arena's: manifests, scenarios with their trials, and reports."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from codeoptix_core.model.source import Role

MANIFEST_NAMES = frozenset({"agent.yaml", "agent.yml"})
SCENARIO_NAMES = frozenset({"scenario.yaml", "scenario.yml"})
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
        return Role.MANIFEST
    if place.name in SCENARIO_NAMES:
        return Role.SCENARIO
    if place.suffix in (".yaml", ".yml"):
        is_trial = place.parent.name == "trials" or {"id", "expected", "severity"} <= keys_of(text)
        return Role.SCENARIO if is_trial else None
    if place.suffix == ".json":
        is_report = '"match_id"' in text and '"trials"' in text and '"scenario_id"' in text
        return Role.MATCH_REPORT if is_report or place.name == "arena-report.json" else None
    return None


def keys_of(text: str) -> set[str]:
    """Glance at a YAML file's top-level keys, whether or not it is well-formed."""
    return set(_TOP_LEVEL_KEY.findall(text))


def _is_example(path: str, role: Role) -> bool:
    folders = PurePosixPath(path.lower()).parts[:-1]
    # An agent may itself be called `docs`.
    return not _EXAMPLE_FOLDERS.isdisjoint(folders[:-1] if role is Role.MANIFEST else folders)
