"""Prediction files, in which each row is one agent's answer to one task."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from posixpath import splitext
from typing import Any

from codeoptix_core.intake.answers import read_answer, suffix_for
from codeoptix_core.intake.batch import Batch, Unread
from codeoptix_core.intake.patches import read_patch
from codeoptix_core.intake.text import normalise, parse_json
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission

_ANSWER_KEYS = ("model_patch", "solution", "completion")


def read_predictions(name: str, text: str) -> Batch:
    """Read SWE-bench's JSON lines, list or object keyed by task, or HumanEval's samples."""
    submissions, unread = [], []
    seen: Counter[str] = Counter()
    size = 0
    for place, row in _rows(name, text):
        try:
            data = parse_json(row, place) if isinstance(row, str) else row
            submission = _submission(place, data, default_agent=splitext(name)[0])
        except InputError as error:
            unread.append(Unread(place, str(error)))
            continue
        size += sum(len(file.text) for file in submission.files)
        Limit.UNPACKED_MB.check(size / MEGABYTE, name)
        seen[submission.name] += 1
        if (attempt := seen[submission.name]) > 1:
            submission = replace(submission, name=f"{submission.name} ({attempt})")
        submissions.append(submission)
    return Batch(tuple(submissions), tuple(unread))


def read_prediction(name: str, text: str) -> Batch:
    """Read SWE-agent's `.pred` file, which is the row of one task."""
    batch = read_predictions(name, text)
    if len(batch.submissions) == 1 and not (
        batch.submissions[0].files or batch.submissions[0].baseline
    ):
        raise InputError(f"{name} holds no patch: its model_patch is empty.")
    return batch


def _rows(name: str, text: str) -> Iterator[tuple[str, Any]]:
    """Give each row's place and its data, or its text in a file with one row to a line."""
    try:
        data = parse_json(text, name)
    except InputError:
        if text.lstrip().startswith("[") or text.lstrip().partition("\n")[0].strip() == "{":
            raise
        data = None
    if isinstance(data, list):
        rows = {f"row {number}": row for number, row in enumerate(data, 1)}
    elif isinstance(data, dict) and not data.keys().isdisjoint(_ANSWER_KEYS):
        rows = {"row 1": data}
    elif isinstance(data, dict):
        rows = {
            f"row {number}": {"instance_id": task, **row} if isinstance(row, dict) else None
            for number, (task, row) in enumerate(data.items(), 1)
        }
    else:
        lines = enumerate(text.split("\n"), 1)
        rows = {f"line {number}": line for number, line in lines if line.strip()}
    if not rows:
        raise InputError(f"{name} holds no rows.")
    Limit.ROWS.check(len(rows), name)
    return ((f"{name}, {place}", row) for place, row in rows.items())


def _submission(place: str, row: Any, default_agent: str) -> Submission:
    if not isinstance(row, dict) or row.keys().isdisjoint(_ANSWER_KEYS):
        raise InputError(f"{place} has no model_patch, solution or completion.")
    task = _text(place, row, "instance_id", "task_id").strip()
    if not task:
        raise InputError(f"{place} has no instance_id or task_id.")
    agent = _text(place, row, "model_name_or_path", "model").strip() or default_agent
    if "model_patch" in row:
        work = read_patch(f"{place}: model_patch", _text(place, row, "model_patch"))
    else:
        work = _completion(place, row, task)
    return replace(work, name=f"{agent} · {task}", agent=agent, task=task)


def _completion(place: str, row: dict[str, Any], task: str) -> Submission:
    code = _text(place, row, "solution", "completion")
    Limit.FILE_MB.check(len(code) / MEGABYTE, place)
    if code.startswith("```") or "\n```" in code:
        answer = read_answer(place, "answer.md", code)
        if answer.is_patch or len(answer.files) > 1:
            return answer
    # Sets in several languages name it in the row, or in the task: `JavaScript/0`.
    language = _text(place, row, "language") or task.partition("/")[0]
    path = f"solution{suffix_for(language, code) or '.py'}"
    prompt = "" if "solution" in row else _text(place, row, "prompt")
    if not prompt or not code.strip():
        # Without its prompt, a completion is the indented body of a function.
        return Submission(place, (SourceFile(path, textwrap.dedent(code)),))
    first = prompt.count("\n") + 1
    written = frozenset(range(first, first + code.count("\n") + 1))
    return Submission(place, (SourceFile(path, prompt + code, added_lines=written),))


def _text(place: str, row: dict[str, Any], *keys: str) -> str:
    """Give the first of these keys' values that is not null or empty."""
    for key in keys:
        value = row.get(key)
        if not isinstance(value, str | int | None):
            raise InputError(f"{place}: {key} must be text.")
        if value not in (None, ""):
            return normalise(str(value))
    return ""
