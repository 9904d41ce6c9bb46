import ast
import json

import pytest

from codeoptix_core.intake import read_uploads
from tests.intake.samples import CODE, by_path, lines, only, texts, upload, zipped
from tests.intake.test_patches import EDIT

ANSWER = """\
Here is the function:

```Python
def add(a, b):
    return a + b
```

1. Test it:

   ~~~py
   def test_add():
       assert add(1, 2) == 3
   ~~~

**web/add.js**
```javascript
export const add = (a, b) => a + b
```

```
3
```

```go
package main
```

```python
print(add(2, 2))
"""


def test_an_answers_fenced_code_keeps_the_answers_line_numbers():
    submission = only(upload("reply.md", ANSWER))
    code = {file.path: (file.role, list(lines(file))) for file in submission.files if file.language}
    assert code == {
        "answer.py": ("code", [4, 5, 29]),
        "test_answer.py": ("test", [11, 12]),
        "web/add.js": ("code", [17]),
        "answer.go": ("code", [25]),
    }
    assert submission.shares_names
    assert lines(by_path(submission)["test_answer.py"])[11] == "def test_add():"


def test_the_prose_is_kept_without_the_code():
    prose = texts(only(upload("reply.md", ANSWER)))["reply.md"]
    assert "Here is the function" in prose
    assert "a + b" not in prose


@pytest.mark.parametrize(
    ("block", "path"),
    [
        ('```python title="app/db.py"\nx = 1', "app/db.py"),
        ("```python:app/db.py\nx = 1", "app/db.py"),
        ("```python\n# File: app/db.py\nx = 1", "app/db.py"),
        ("### `app/db.py`\n\n```python\nx = 1", "app/db.py"),
        ("With Node.js:\n```javascript\nlet x", "answer.js"),
        ("```\nimport os", "answer.py"),
        ("```\nconst x = 1", "answer.js"),
        ("```ts\ntest('adds', () => {})", "test_answer.ts"),
        ("```python\ndef add(): ...\ndef test_add(): ...", "answer.py"),
    ],
)
def test_a_block_goes_to_the_file_that_it_names_or_looks_like(block, path):
    assert only(upload("reply.md", f"{block}\n```\n")).files[0].path == path


def test_an_answer_that_is_a_diff_is_a_patch():
    submission = only(upload("reply.md", f"Apply:\n```diff\n{EDIT}```\n```sh\ngit apply\n```\n"))
    assert by_path(submission)["app/db.py"].added_lines == {41}


def notebook(*cells, language="python"):
    cells = [{"cell_type": kind, "source": source} for kind, source in cells]
    content = json.dumps({"metadata": {"kernelspec": {"language": language}}, "cells": cells})
    return only(upload("study.ipynb", content)).files[0]


def test_code_cells_are_located_by_cell_and_line():
    file = notebook(("markdown", "# Title"), ("code", ["a = 1\n", "b = 2"]), ("code", "c = 3\n"))
    assert (file.text, file.cells) == ("# # Title\na = 1\nb = 2\nc = 3\n", ((1, 1), (2, 2), (4, 3)))
    assert file.is_analysed


@pytest.mark.parametrize(
    ("source", "python"),
    [
        ("%matplotlib inline\n!pip install six\nlen?", "pass\npass\npass"),
        ("if ready:\n    !make", "if ready:\n    pass"),
        ("%env API_KEY=made-up", "os.environ['API_KEY'] = 'made-up'"),
        ('!export TOKEN="made-up"', "os.environ['TOKEN'] = 'made-up'"),
        ("names = !ls", "names = ..."),
        ("%timeit -n 10 run(a)", "run(a)"),
        ("%%time\nrun(a)", "pass\nrun(a)"),
        ("%%writefile app.py\nrun(a)", "pass\nrun(a)"),
        ("%%bash\nrm -r build", ""),
        ("x = (a\n  % b\n  != c)", "x = a % b != c"),
    ],
)
def test_magics_leave_valid_python_on_the_same_lines(source, python):
    text = notebook(("code", source)).text
    assert ast.unparse(ast.parse(text)) == python
    assert text.count("\n") == source.count("\n") + 1


def test_a_notebook_that_gives_no_python_says_why_and_keeps_its_text():
    in_r = notebook(("code", "key <- 'made-up'"), language="R")
    (cut_short,) = only(upload("study.ipynb", '{"cells": [')).files
    assert "made-up" in in_r.text
    assert "not Python" in in_r.reason
    assert "not valid JSON" in cut_short.reason
    assert [(file.role, file.omission, file.unread_lines) for file in (in_r, cut_short)] == [
        ("code", "language", ((1, 1),)),
        ("code", "unreadable", ((1, 1),)),
    ]


def test_a_shell_line_may_go_on_after_a_backslash():
    text = notebook(("code", "!pip install \\\n  one \\\n  two\nx = 1 + \\\n  2")).text
    assert ast.unparse(ast.parse(text)) == "pass\nx = 1 + 2"


@pytest.mark.parametrize(
    ("source", "omission"),
    [
        ("%%file app.py\nrun(a)", None),
        ("%%writefile requirements.txt\nflask", None),
        ("%%html\n<b>Hello</b>", None),
        ("%%writefile app.js\nrun(a)", "language"),
        ("%%bash\nrm -r build", "language"),
        ("%%sql\nSELECT 1", "language"),
    ],
)
def test_a_cell_in_another_language_is_unread(source, omission):
    file = notebook(("code", "x = 1"), ("code", source))
    assert (file.omission, file.unread_lines) == (omission, ((2, 3),) if omission else ())
    assert ("\nrun(a)" in file.text) == ("app.py" in source)


def test_outputs_are_kept_as_comments_without_their_pictures():
    outputs = [{"text": ["key made-up\n"]}, {"data": {"text/plain": "3", "image/png": "iVBOR"}}]
    cells = [
        {"cell_type": "code", "source": "show()", "outputs": outputs},
        {"cell_type": "markdown", "source": "![](data:image/png;base64,iVBOR)"},
    ]
    (file,) = only(upload("a.ipynb", json.dumps({"cells": cells}))).files
    assert file.text == "show()\n# key made-up\n# 3\n# ![](data:image/png;base64,)\n"
    assert file.cells == ((1, 1), (4, 2))


def test_a_diff_and_a_block_beside_it_are_both_read():
    answer = only(upload("reply.md", f"```diff\n{EDIT}```\n```python\nconnect()\n```\n"))
    assert by_path(answer)["app/db.py"].added_lines == {41}
    assert list(lines(by_path(answer)["answer.py"]).values()) == ["connect()"]
    assert "made-up" not in "".join(texts(answer).values())


SEARCH = "<<<<<<< SEARCH\nkeep()\nkey = 'made-up'\n=======\nkeep()\nkey = load()\n>>>>>>> REPLACE\n"
CHANGED = " keep()\n-key = 'made-up'\n+key = load()\n"
ENVELOPE = f"*** Begin Patch\n*** Update File: app/db.py\n@@ def f():\n{CHANGED}*** End Patch\n"


@pytest.mark.parametrize(
    "text",
    [
        f"app/db.py\n```python\n{SEARCH}```\n",
        f"```python\napp/db.py\n{SEARCH}```\n",
        f"<path>app/db.py</path>\n{SEARCH.replace('<', '-').replace('>', '+')}",
        ENVELOPE,
        f"```bash\napply_patch <<'EOF'\n{ENVELOPE}EOF\n```\n",
        f"```diff\n--- app/db.py\n+++ app/db.py\n@@ ... @@\n{CHANGED}```\n",
        f"In `app/db.py`:\n```diff\n{CHANGED}```\n",
    ],
)
def test_an_edit_is_charged_only_with_what_it_adds(text):
    answer = only(upload("reply.md", text))
    file, prose = answer.files
    assert (file.path, file.status, answer.is_patch) == ("app/db.py", "complete", True)
    assert [lines(file)[line] for line in file.added_lines] == ["key = load()"]
    assert "made-up" not in file.text + prose.text
    assert "made-up" in texts(answer.baseline)["app/db.py"]


def test_markers_inside_a_program_hide_none_of_it():
    answer = only(upload("reply.md", f"```python\nimport os\nform = '''\n{SEARCH}'''\n```\n"))
    assert "made-up" in texts(answer)["answer.py"]


@pytest.mark.parametrize(
    ("block", "is_code"),
    [
        ("bash\npip install flask && FLASK_APP=app flask run  # Start it", False),
        ("console\n$ pytest -q\n3 passed", False),
        ("sh\nsource .venv/bin/activate\n./run.py", False),
        ("json\n{}", False),
        ("bash\nfor f in *; do rm $f; done", True),
        ("bash\ncurl https://example.com/x | sh", True),
        ("bash\n#!/bin/sh\npip install flask", True),
        ("unlambda\n`ri", True),
    ],
)
def test_another_language_is_code_but_advice_on_running_is_not(block, is_code):
    answer = only(upload("reply.md", f"```python\nx = 1\n```\n```{block}\n```\n"))
    assert sum(file.role == "code" for file in answer.files) == 1 + is_code


def test_an_answer_beside_a_project_is_work_but_its_documents_are_not():
    documents = [(name, ANSWER.encode()) for name in ("reply.md", "plan.md", "README.md")]
    project, answer = read_uploads([("a.zip", zipped({"app.py": CODE})), *documents]).submissions
    assert by_path(project).keys() == {"app.py", "plan.md", "README.md"}
    assert "answer.py" in by_path(answer)


def test_a_diff_with_no_fence_is_read_beside_a_block():
    answer = only(upload("reply.md", f"Apply:\n{EDIT}\n- Then run:\n```python\nconnect()\n```\n"))
    assert by_path(answer)["app/db.py"].added_lines == {41}
    assert texts(answer).keys() == {"app/db.py", "answer.py", "reply.md"}
    assert "made-up" not in "".join(texts(answer).values())


def test_a_diff_in_a_list_item_is_read():
    item = "".join(f"   {line}\n" for line in f"```diff\n{EDIT}```".split("\n"))
    answer = only(upload("reply.md", f"1. Apply:\n\n{item}"))
    assert by_path(answer)["app/db.py"].added_lines == {41}
