"""Whatever arrives gives a well-formed batch or an InputError."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codeoptix_core.intake import Grouping, read_paths, read_uploads
from codeoptix_core.model.errors import InputError
from tests.intake.samples import CODE, manifest, tarred, write, zipped
from tests.intake.test_answers_and_notebooks import ANSWER
from tests.intake.test_patches import COMMIT
from tests.intake.test_predictions import ROWS, as_lines

AGENTS = {"w/a1/agent.yaml": manifest("a1", "normal"), "w/a1/outputs/normal/app.py": CODE}
SEEDS = {
    "a.zip": zipped(AGENTS),
    "a.tar": tarred(AGENTS, mode="w")[:3072],
    "a.tgz": tarred(AGENTS),
    "a.patch": COMMIT.encode(),
    "a.jsonl": as_lines(*ROWS).encode(),
    "a.md": ANSWER.encode(),
    "a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": ["!ls"]}]}).encode(),
    "agent.yaml": manifest("a1", "normal").encode(),
}
FOLDERS = ["a1", "a2", "tests", "outputs", "normal", "node_modules", "build", "specs", "é"]
FILES = ["app.py", "agent.yaml", "plan.md", "scenario.yaml", "README.md", "a.png"]
KEYS = ["instance_id", "model_patch", "completion", "task_id", "cells", "cell_type", "source"]

splices = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=4)), max_size=4)
json_values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "\0", "\ud800", COMMIT]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


def trees(folders):
    paths = st.builds(
        lambda above, name: "/".join([*above, name]),
        st.lists(st.sampled_from(folders), max_size=3),
        st.sampled_from(FILES),
    )
    return st.dictionaries(paths, st.sampled_from([CODE, manifest("a1", "normal")]), max_size=8)


def faults(name, content, grouping=Grouping.GUESS):
    """List what is ill-formed in the batch that an upload gives."""
    try:
        batch = read_uploads([(name, content)], grouping)
    except InputError as error:
        return [] if str(error).endswith(".") else [str(error)]
    found = []
    for submission in batch.submissions:
        paths = [file.path for file in submission.files]
        found += [path for path in paths if paths.count(path) > 1 or path[:1] in ("", "/")]
        for file in submission.files:
            stored = f"{submission.name}{file.path}{file.text}".encode()
            if (
                b"\0" in stored
                or "\r" in file.text
                or (file.status != "complete") != bool(file.reason)
            ):
                found.append(file)
    return found


@pytest.mark.parametrize("name", SEEDS)
@given(splices)
def test_damaged_files(name, splices):
    content = SEEDS[name]
    for place, cut, inserted in splices:
        start = int(place * len(content))
        content = content[:start] + inserted + content[start + cut :]
    assert faults(name, content) == []


@pytest.mark.parametrize("name", ["a.json", "a.ipynb"])
@given(json_values)
def test_json_of_any_shape(name, value):
    assert faults(name, json.dumps(value).encode()) == []


@settings(max_examples=150)
@given(trees([*FOLDERS, "..", ".", "", "\\"]), st.sampled_from(Grouping))
def test_archives_of_any_layout(files, grouping):
    assert faults("a.zip", zipped(files), grouping) == []


@given(trees(FOLDERS).filter(bool))
def test_a_zip_reads_as_its_folder_does(tmp_path_factory, files):
    root = tmp_path_factory.mktemp("both")
    archive = zipped({f"work/{path}": text for path, text in files.items()})
    write(root, {"work.zip": archive})
    assert outcome(root / "work.zip") == outcome(write(root / "work", files))


def outcome(path):
    try:
        return read_paths([path])
    except InputError as error:
        return str(error)
