"""A new language must be one folder and some data, so no other code may tell languages apart."""

import ast
import re
from pathlib import Path

import pytest

import codeoptix_core
from codeoptix_core.languages import LANGUAGES
from codeoptix_core.model.programming_languages import language_of

PACKAGE = Path(codeoptix_core.__file__).parent
DIALECTS = {dialect for language in LANGUAGES for dialect in language.dialects}
FLAG = re.compile(rf"(?i)_?is_(not_)?({'|'.join(DIALECTS)}|js|ts)")
ALLOWED = {
    # These guess the language of pasted text, which has no file's name to go by.
    "behaviors/snippets.py",
    "dashboard/upload/pasted.py",
    # These take code out of the notebook or the markup that holds it.
    "intake/notebooks.py",
    "model/components.py",
    # A migration keeps the rules of its day.
    "store/migrations/versions/0002_three_verdicts.py",
}


def names_a_language(node):
    parts = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    texts = (part.value for part in parts if isinstance(part, ast.Constant))
    return any(
        text in DIALECTS or (re.fullmatch(r"\.\w+", text) and language_of(f"a{text}") in DIALECTS)
        for text in texts
        if isinstance(text, str) and text != ".ipynb"  # A notebook is a format, in any language.
    )


def asks(node):
    match node:
        case ast.Compare():
            return any(map(names_a_language, [node.left, *node.comparators]))
        case ast.MatchValue():
            return names_a_language(node.value)
        case ast.Call(func=ast.Attribute(attr="endswith" | "removesuffix")):
            return any(map(names_a_language, node.args))
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return bool(FLAG.fullmatch(name))
        case ast.ImportFrom(module=str(module)):
            return any(f"{module}.".count(f"languages.{each.name}.") for each in LANGUAGES)
    return False


def asking_lines(text):
    return sorted({node.lineno for node in ast.walk(ast.parse(text)) if asks(node)})


def test_nothing_outside_the_languages_asks_which_language_a_file_is_in():
    texts = {
        path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8")
        for path in PACKAGE.rglob("*.py")
    }
    asking = {
        name: lines
        for name, text in texts.items()
        if not name.startswith("languages/") and (lines := asking_lines(text))
    }
    assert {name: lines for name, lines in asking.items() if name not in ALLOWED} == {}
    assert asking.keys() >= ALLOWED, "A file that no longer asks must leave the list."


@pytest.mark.parametrize(
    "text",
    [
        'module.language != "python"',
        'language in ("javascript", "typescript")',
        'path.endswith(".py")',
        "frame.is_python",
        "from codeoptix_core.languages.python import Python",
    ],
)
def test_each_way_of_asking_is_seen(text):
    assert asking_lines(text) == [1]
