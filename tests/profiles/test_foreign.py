"""Other frameworks have an `agent.yaml` too."""

import json

import pytest
from click.testing import CliRunner

from codeoptix_core.cli.validate import validate
from codeoptix_core.intake import read_paths
from tests.intake.samples import CODE, by_path, manifest, only, write

FOREIGN = "name: helper\nmodel:\n  runtime: cloud\n"


@pytest.mark.parametrize(
    ("text", "role"),
    [
        (FOREIGN, "other"),
        ("name: {{ .Values.name }\n", "other"),
        ("framework: other\n", "manifest"),
        ('{"id": "a1", "runtime": {}}', "manifest"),
        ('"behaviors": [\n', "manifest"),
    ],
)
def test_only_arenas_keys_make_a_manifest(tmp_path, text, role):
    submission = only(read_paths([write(tmp_path, {"agent.yaml": text, "app.py": CODE})]))
    assert by_path(submission)["agent.yaml"].role == role
    assert [each.level for each in submission.problems] == (["warning"] if role == "other" else [])


AGENTS = {"a1/agent.yaml": manifest("a1"), "a2/agent.yaml": FOREIGN}
AGENTS |= {"a1/app.py": CODE, "a2/app.py": CODE}


def test_in_a_batch_the_warning_is_its_own_submissions(tmp_path):
    arena, other = read_paths([write(tmp_path, AGENTS)]).submissions
    assert (arena.problems, other.agent) == ((), None)
    assert [(each.path, each.level) for each in other.problems] == [("agent.yaml", "warning")]


@pytest.mark.parametrize("path", [".", "a2", "a2/agent.yaml"])
def test_validate_warns_and_passes(tmp_path, path):
    result = CliRunner().invoke(validate, [str(write(tmp_path, AGENTS) / path), "--format", "json"])
    (problem,) = json.loads(result.stdout)["problems"]
    assert (result.exit_code, problem["level"]) == (0, "warning")
    assert problem["path"].endswith("a2/agent.yaml")
