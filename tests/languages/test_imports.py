import json

import pytest

from codeoptix_core.intake.loading import source_file
from codeoptix_core.languages import LANGUAGES, find_language
from codeoptix_core.model.programming_languages import ANALYSED_LANGUAGES

MONOREPO = {
    "tsconfig.base.json": """{
        // Shared by every app.
        "compilerOptions": {
            "paths": {"@core/*": ["gone/*", "libs/core/*"], "db": ["libs/db.ts"],},
        },
    }""",
    "apps/web/tsconfig.json": '{"extends": "../../tsconfig.base"}',
    "apps/web/package.json": json.dumps({"imports": {"#util/*": "./util/*.js"}}),
    "apps/old/jsconfig.json": '{"compilerOptions": {"baseUrl": "src"}}',
    "apps/loop/tsconfig.json": '{"extends": "./tsconfig.json", "compilerOptions": 7}',
    "packages/ui/package.json": json.dumps(
        {"name": "@shop/ui", "main": "dist/x.js", "exports": {"./card": {"import": "./c/card.js"}}}
    ),
} | dict.fromkeys(
    [
        *("libs/core/money/index.ts", "libs/db.ts", "apps/web/util/date.ts"),
        *("apps/old/src/api.js", "packages/ui/c/card.tsx", "packages/ui/src/index.ts"),
    ],
    "",
)


@pytest.mark.parametrize(
    ("importer", "specifier", "expected"),
    [
        ("apps/web/a/b.ts", "@core/money", "libs/core/money/index.ts"),
        ("apps/web/a/b.ts", "db", "libs/db.ts"),
        ("apps/web/a/b.ts", "#util/date", "apps/web/util/date.ts"),
        ("apps/web/a/b.ts", "../util/date.js", "apps/web/util/date.ts"),
        ("apps/web/a/b.ts", "@shop/ui/card", "packages/ui/c/card.tsx"),
        ("apps/web/a/b.ts", "@shop/ui", "packages/ui/src/index.ts"),
        ("apps/old/src/a/b.js", "api", "apps/old/src/api.js"),
        ("apps/old/src/a/b.js", "db", None),
        ("apps/web/a/b.ts", "api", None),
        ("apps/loop/b.ts", "react", None),
    ],
)
def test_javascript_imports_follow_the_projects_settings(importer, specifier, expected):
    files = {path: source_file(path, text) for path, text in MONOREPO.items()}
    assert find_language(importer).import_resolver(files).find(importer, specifier) == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("requirements-dev.txt", "# a\n-r b.txt\nFlask_Login>=1\nhttpx[h2]\n", "flask-login httpx"),
        (
            "api/pyproject.toml",
            '[project]\ndependencies = ["a>1"]\noptional-dependencies.x = ["b"]\n'
            '[tool.poetry.dependencies]\npython = "3"\nc = "1"\n[tool.hatch]\npackages = ["own"]',
            "a b c",
        ),
        ("pyproject.toml", "[[", ""),
        ("package.json", '{"dependencies": {"a": ""}, "devDependencies": {"@b/c": ""}}', "a @b/c"),
    ],
)
def test_a_manifest_declares_packages(path, text, expected):
    (language,) = (each for each in LANGUAGES if each.manifest.search(path))
    assert language.declared_packages(path, text) == set(expected.split())


def test_the_analysed_languages_are_those_that_are_registered():
    assert {dialect for each in LANGUAGES for dialect in each.dialects} == ANALYSED_LANGUAGES
