import shutil
from pathlib import Path

import pytest

from codeoptix_core.dashboard.upload.draft import Draft
from codeoptix_core.dashboard.upload.files import read_together, repositories_among
from codeoptix_core.intake import Grouping
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import Role
from tests.dashboard.app import open_page, rerun, words
from tests.intake.git.repos import branched, git, touched
from tests.intake.samples import CODE, TEST, manifest, only, upload, zipped
from tests.intake.test_patches import EDIT


def test_the_empty_page_says_what_will_happen():
    assert "What was found will appear here" in words(open_page("upload"))


@pytest.mark.parametrize(
    ("code", "tests", "roles"),
    [
        (CODE, TEST, {"solution.py": "code", "test_solution.py": "test"}),
        ("const add = (a, b) => a + b;", "", {"solution.js": "code"}),
        (EDIT, "", {"app/db.py": "code"}),
        (EDIT, TEST, {"app/db.py": "code", "test_solution.py": "test"}),
        ("func add(a, b int) int {\n\treturn a + b\n}", "", {"solution.go": "code"}),
        (f'"""Use:\n```\nadd(1, 2)\n```\n"""\n{CODE}', "", {"solution.py": "code"}),
        (f"Here:\n```python\n{CODE}```", "", {"answer.py": "code", "Pasted.txt": "other"}),
    ],
)
def test_pasted_text_is_read_as_what_it_is(code, tests, roles):
    app = open_page("upload", **{"from": "Paste"})
    app.text_area[0].set_value(code)
    app.text_area[1].set_value(tests)
    files = rerun(app).dataframe[1].value
    assert dict(zip(files["File"], files["Role"], strict=True)) == roles


def test_a_file_corrected_to_a_manifest_names_the_agent_and_checks_the_profile(store):
    batch = upload("a.zip", zipped({"app.py": CODE, "bot.yaml": manifest("bot", "shy")}))
    draft = Draft(batch)
    draft.corrections[0].roles["bot.yaml"] = Role.MANIFEST
    corrected = draft.to_score(store, batch)
    assert (only(corrected).agent, corrected.beside[0].path) == ("bot", "bot.yaml")

    draft.corrections[0].labels["profile"] = "bold"
    with pytest.raises(InputError, match="It declares shy"):
        draft.to_score(store, batch)


def test_an_archive_beside_a_patch_is_the_patchs_project_even_with_its_git(tmp_path):
    repo = branched(tmp_path / "shop")
    patch = "fix.patch", f"{git(repo, 'diff', 'main...feature')}\n".encode()
    git(repo, "checkout", "main")
    archive = "shop.zip", Path(shutil.make_archive(repo, "zip", repo)).read_bytes()
    assert repositories_among([archive])[0][0].head is None
    assert repositories_among([archive, patch]) == ({}, {})
    change = only(read_together([], [], [archive, patch], Grouping.GUESS))
    assert (change.is_change, touched(change)) == (True, {"src/app.py"})


def test_the_table_shows_a_task_that_was_typed_later():
    app = open_page("upload", **{"from": "Paste"})
    app.text_area[0].set_value(CODE)
    next(each for each in rerun(app).text_input if each.label == "Task").set_value("invoices")
    assert list(rerun(app).dataframe[0].value["Task"]) == ["invoices"]
