import ast
import json

import pytest

from tests.intake.samples import by_path, lines, only, texts, upload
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
