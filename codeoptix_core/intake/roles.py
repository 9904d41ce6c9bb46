"""What each file is for, judged by its path and, for data files, by its telltale keys."""

import re
from pathlib import PurePosixPath

from codeoptix_core.model.source import Role, language_of

MANIFEST_NAMES = frozenset({"agent.yaml", "agent.yml"})
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "__mocks__", "e2e", "cypress"})
_TEST_NAME = re.compile(r"^(test_.*|tests?|conftest)\.\w+$|[._-](tests?|spec|cy)\.\w+$")
_PLAN_NAME = re.compile(r"(^|[._ -])(plan|tasks|spec|specification|requirements|prd)([._ -]|$)")


def role_of(path: str, text: str) -> Role:
    place = PurePosixPath(path.lower())
    in_tests = not _TEST_FOLDERS.isdisjoint(place.parts[:-1])
    if language_of(path):
        return Role.TEST if in_tests or _TEST_NAME.search(place.name) else Role.CODE
    if in_tests:
        return Role.TEST
    if place.name in MANIFEST_NAMES:
        return Role.MANIFEST
    if place.suffix in (".yaml", ".yml") and (
        place.stem == "scenario" or place.parent.name == "trials"
    ):
        return Role.SCENARIO
    if place.suffix == ".json" and '"match_id"' in text and '"trials"' in text:
        return Role.MATCH_REPORT
    if place.suffix == ".sarif":
        return Role.SARIF
    if place.name in ("coverage.xml", "coverage.json", "lcov.info"):
        return Role.COVERAGE
    if place.suffix == ".md" and _PLAN_NAME.search(place.stem):
        return Role.PLAN
    if place.stem in ("openapi", "swagger"):
        return Role.PLAN
    return Role.OTHER
