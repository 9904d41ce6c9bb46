import json

import pytest

from codeoptix_core.model.errors import InputError
from tests.intake.samples import names, only, texts, upload
from tests.intake.test_patches import EDIT


def row(task, patch=EDIT):
    return {"instance_id": task, "model_name_or_path": "coder", "model_patch": patch}


def as_lines(*rows):
    return "".join(f"{json.dumps(each)}\n" for each in rows)


ROWS = [row("shop-1"), row("shop-2", None), row("shop-3", "")]
KEYED = {
    each["instance_id"]: {key: each[key] for key in ("model_name_or_path", "model_patch")}
    for each in ROWS
}


@pytest.mark.parametrize(
    "content",
    [as_lines(*ROWS), json.dumps(ROWS, indent=1), json.dumps(KEYED), json.dumps(KEYED, indent=1)],
    ids=["lines", "list", "keyed", "keyed and indented"],
)
@pytest.mark.parametrize("name", ["preds.json", "preds.jsonl"])
def test_each_row_is_a_submission_with_its_agent_and_task(name, content):
    submissions = upload(name, content).submissions
    assert [(one.agent, one.task, list(texts(one))) for one in submissions] == [
        ("coder", "shop-1", ["app/db.py"]),
        ("coder", "shop-2", []),
        ("coder", "shop-3", []),
    ]


def test_a_repeated_id_is_another_attempt_at_the_task():
    batch = upload("preds.jsonl", as_lines(row("shop-1"), row("shop-1", "")))
    assert names(batch) == ["coder · shop-1", "coder · shop-1 (2)"]
    assert {one.task for one in batch.submissions} == {"shop-1"}


def test_each_bad_row_is_reported_by_its_line():
    bad = as_lines(row(None), row("shop-2", "No idea."), row("shop-3", [1]), [], {"id": 1})
    batch = upload("preds.jsonl", f'{as_lines(row("shop-1"))}\n{bad}{{"instance_id": "sh')
    assert names(batch) == ["coder · shop-1"]
    assert [unread.message.removeprefix("preds.jsonl, ") for unread in batch.unread] == [
        "line 3 has no instance_id or task_id.",
        "line 4: model_patch is not a readable unified diff, as `git diff` writes.",
        "line 5: model_patch must be text.",
        "line 6 has no model_patch, solution or completion.",
        "line 7 has no model_patch, solution or completion.",
        "line 8 is not valid JSON at column 17: Unterminated string.",
    ]


@pytest.mark.parametrize(
    ("content", "message"), [("", "holds no rows"), ('{"diff": ""}\n' * 2, "has no model_patch")]
)
def test_json_lines_without_answers_are_an_error(content, message):
    with pytest.raises(InputError, match=message):
        upload("preds.jsonl", content)


def test_a_truncated_list_is_an_error_with_its_place():
    with pytest.raises(InputError, match=r"preds.json is not valid JSON at line \d+, column"):
        upload("preds.json", json.dumps(ROWS, indent=1)[:-20])


@pytest.mark.parametrize(
    ("task", "answer", "files"),
    [
        ("HumanEval/0", {"completion": "    return a + b\n"}, {"solution.py": "return a + b\n"}),
        ("Mbpp/2", {"solution": "def f(): ...", "prompt": "P"}, {"solution.py": "def f(): ..."}),
        ("JavaScript/0", {"completion": "return a"}, {"solution.js": "return a"}),
        (11, {"completion": "x = '\ud800'"}, {"solution.py": "x = '\ufffd'"}),
        (
            "HumanEval/1",
            {"completion": "Here:\n```python\nx = 1\n```"},
            {"answer.py": "\n\nx = 1\n", "answer.md": "Here:\n```python\n\n```"},
        ),
    ],
)
def test_samples(task, answer, files):
    submission = only(upload("samples.jsonl", as_lines({"task_id": task, **answer})))
    assert (submission.agent, submission.task, texts(submission)) == ("samples", str(task), files)


def test_a_prompt_is_context_for_its_completion():
    sample = {"task_id": "T/0", "prompt": "def f(a):\n", "completion": "    return a"}
    (file,) = only(upload("samples.jsonl", as_lines(sample))).files
    assert (file.text, file.added_lines) == ("def f(a):\n    return a", {2})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("shop-1.pred", row("shop-1")),
        ("one.json", row("shop-1")),
        ("shop-1.traj", {"trajectory": [], "info": {"submission": EDIT.replace("\n", "\r\n")}}),
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_one_tasks_patch(name, data, indent):
    submission = only(upload(name, json.dumps(data, indent=indent)))
    assert (submission.task, list(texts(submission))) == ("shop-1", ["app/db.py"])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [("a.pred", row("a", None), "holds no patch"), ("a.traj", {"info": {}}, "is no log")],
)
def test_a_run_that_submitted_nothing_is_refused(name, data, cause):
    with pytest.raises(InputError, match=f"{name} {cause}"):
        upload(name, json.dumps(data))
