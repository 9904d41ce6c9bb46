import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.intake.patches import read_patch
from codeoptix_core.model.errors import InputError
from tests.intake.samples import by_path, lines, only, reasons, texts, upload

EDIT = """\
diff --git a/app/db.py b/app/db.py
index 1111111..2222222 100644
--- a/app/db.py
+++ b/app/db.py
@@ -40,3 +40,3 @@ import os
 def connect():
-    password = "made-up"
+    password = os.environ["PASSWORD"]
     return password
"""
COMMIT = f"""\
From {"a" * 40} Mon Sep 17 00:00:00 2001
Subject: [PATCH] Tidy up

+ A bullet, which is no added line.
---
 app/db.py | 2 +-

{EDIT}\
diff --git a/tests/test_old.py b/tests/test_old.py
deleted file mode 100644
--- a/tests/test_old.py
+++ /dev/null
@@ -1 +0,0 @@
-def test_old(): assert old()
diff --git a/old name.py b/new name.py
similarity index 90%
rename from old name.py
rename to new name.py
--- a/old name.py\t
+++ b/new name.py\t
@@ -1 +1,2 @@
 x = 1
+y = 2
\\ No newline at end of file
diff --git "a/caf\\303\\251.py" "b/caf\\303\\251.py"
new file mode 100644
--- /dev/null
+++ "b/caf\\303\\251.py"
@@ -0,0 +1 @@
+z = 3
diff --git a/logo.bin b/logo.bin
new file mode 100644
GIT binary patch
literal 4
LcmZQzU|;|M00aO5

literal 0
HcmV?d00001

diff --git a/node_modules/a/a.js b/node_modules/a/a.js
new file mode 100644
--- /dev/null
+++ b/node_modules/a/a.js
@@ -0,0 +1 @@
+eval(a)
--\x20
2.43.0

"""


def diff(old, new):
    changes = difflib.unified_diff(old, new, "a/app.py", "b/app.py", lineterm="", n=1)
    body = "".join(f"{line}\n" for line in changes)
    return body and f"diff --git a/app.py b/app.py\n{body}"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fix.patch", EDIT),
        ("fix.txt", EDIT),
        ("fix.DIFF", EDIT.replace("\n", "\r\n").encode("utf-16")),
        ("fix.diff", EDIT.split("\n", 2)[2]),
    ],
    ids=["git", "by content", "PowerShell", "diff -u"],
)
def test_a_patch_gives_both_versions_at_their_own_line_numbers(name, content):
    submission = only(upload(name, content))
    (file,), (earlier,) = submission.files, submission.baseline.files
    assert (submission.name, submission.is_patch, file.path) == ("fix", True, "app/db.py")
    assert file.added_lines == {41}
    assert lines(file) == {
        40: "def connect():",
        41: '    password = os.environ["PASSWORD"]',
        42: "    return password",
    }
    assert lines(earlier)[41] == '    password = "made-up"'


def test_a_commit_with_a_deletion_a_rename_and_a_binary_part():
    submission = only(upload("0001-tidy.patch", COMMIT))
    added = {file.path: file.added_lines for file in submission.files if not file.reason}
    assert added == {
        "app/db.py": {41},
        "café.py": {1},
        "new name.py": {2},
    }
    assert by_path(submission)["new name.py"].old_path == "old name.py"
    assert reasons(submission) == {"logo.bin": "binary file", "node_modules/": "installed packages"}
    assert texts(submission.baseline).keys() == {"app/db.py", "tests/test_old.py", "old name.py"}


def test_spaces_at_the_ends_of_lines_change_no_path():
    padded = read_patch("a.patch", COMMIT.replace(".py\n", ".py \n").replace("null\n", "null \n"))
    assert by_path(padded)["app/db.py"].role == "code"
    assert padded.files == read_patch("a.patch", COMMIT).files


def test_a_malformed_part_costs_only_its_file():
    broken = "diff --git a/b.py b/b.py\n--- a/b.py\n+++ b/b.py\n@@ -1,2 +1,2 @@\nkey = 'made-up'\n"
    submission = read_patch("a.patch", broken + EDIT)
    assert reasons(submission) == {"b.py": "a hunk of the patch is malformed"}
    assert by_path(submission)["b.py"].omission == "unreadable"
    assert list(texts(submission)) == ["app/db.py"]


def test_lines_that_a_hunk_does_not_count_are_read():
    (file,) = read_patch("a.patch", EDIT + "+os.system(command)\n").files
    assert (file.status, file.added_lines) == ("complete", {41, 43})


def test_part_of_a_manifest_is_not_validated_as_one():
    (file,) = read_patch("a.patch", EDIT.replace("app/db.py", "agent.yaml")).files
    assert file.role == "other"


def test_a_path_that_points_outside_is_skipped():
    submission = read_patch("a.patch", EDIT.replace("app/db.py", "../../db.py"))
    assert reasons(submission) == {"db.py": "its path points outside the submission"}


@pytest.mark.parametrize("start", ["-40,3 +9999999999,3", "-9999999999,3 +40,3"])
def test_impossible_line_numbers_build_no_huge_file(start):
    (file,) = read_patch("a.patch", EDIT.replace("-40,3 +40,3", start)).files
    assert file.status == "skipped"


def test_text_that_is_no_patch_is_an_error():
    with pytest.raises(InputError, match=r"fix\.patch is not a readable unified diff"):
        upload("fix.patch", "I could not find the bug.")


@given(st.lists(st.lists(st.sampled_from("abcdef"), max_size=12), min_size=2, max_size=4))
def test_a_series_of_commits_ends_at_the_last_version(versions):
    series = "".join(map(diff, versions, versions[1:]))
    submission = read_patch("series.patch", series)
    assert bool(submission.files) == bool(series)
    for file in submission.files:
        assert lines(file).items() <= dict(enumerate(versions[-1], 1)).items()
        new = {number for number, line in enumerate(versions[-1], 1) if line not in versions[0]}
        assert new <= file.added_lines
        earlier = by_path(submission.baseline)["app.py"]
        assert lines(earlier).items() <= dict(enumerate(versions[0], 1)).items()


def test_a_coloured_diff_reads_as_a_plain_one():
    coloured = "".join(f"\x1b[1m{line}\x1b[m\n" for line in EDIT.splitlines())
    assert only(upload("change", coloured)).files == only(upload("change", EDIT)).files


def test_one_logged_commit_is_read_and_several_are_refused():
    shown = f"commit {'a' * 40}\nAuthor: A\n\n    Tidy up\n\n{EDIT}"
    assert list(texts(only(upload("shown.txt", shown)))) == ["app/db.py"]
    with pytest.raises(InputError, match="git format-patch"):
        upload("log.txt", shown * 2)
