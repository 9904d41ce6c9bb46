import pytest

from codeoptix_core.intake import Grouping, read_paths, read_uploads
from codeoptix_core.model.errors import InputError
from tests.intake.samples import CODE, TEST, by_path, manifest, names, only, upload, write, zipped

SCENARIO = {"scenarios/desk/scenario.yaml": "id: desk", "scenarios/desk/trials/a.yaml": "id: a"}


def agent(folder, *profiles):
    name = folder.rpartition("/")[2]
    return {f"{folder}/agent.yaml": manifest(name, *profiles), f"{folder}/app.py": CODE}


@pytest.fixture
def read(tmp_path):
    return lambda files, **options: read_paths([write(tmp_path / "work", files)], **options)


def test_a_lone_agent_is_named_by_its_manifest_in_a_folder_of_any_name(read):
    submission = only(read({"agent.yml": manifest("bot"), "app.py": CODE}))
    assert (submission.name, submission.agent, submission.problems) == ("work", "bot", ())


def test_a_folder_of_agents_is_a_batch_with_its_scenarios_beside_it(read):
    batch = read(agent("agents/official/a1") | agent("agents/official/a2") | SCENARIO)
    assert [(one.name, one.agent) for one in batch.submissions] == [("a1", "a1"), ("a2", "a2")]
    assert by_path(batch.submissions[0])["agent.yaml"].role == "manifest"
    assert [file.role for file in batch.beside] == ["manifest", "manifest", "scenario", "scenario"]


def test_scenarios_alone_are_no_submission(read):
    batch = read(SCENARIO)
    assert (batch.submissions, len(batch.beside)) == ((), 2)


def test_scenarios_from_two_folders_stay_apart(tmp_path):
    folders = [write(tmp_path / name, {"scenario.yaml": ""}) for name in ("a", "b")]
    paths = [file.path for file in read_paths(folders).beside]
    assert paths == ["a/scenario.yaml", "b/scenario.yaml"]


def test_code_outside_the_agents_is_reported_and_fixtures_are_no_agents(read):
    repository = {"src/arena/cli.py": CODE, "src/plan.md": "", **agent("tests/fixtures/a3")}
    batch = read(agent("agents/a1") | agent("agents/a2") | repository)
    assert names(batch) == ["a1", "a2"]
    assert "src/arena/cli.py" in batch.unread[0].message
    assert list(by_path(batch.submissions[0])) == ["agent.yaml", "app.py"]


@pytest.mark.parametrize(
    "manifests",
    [{"config/agent.yaml": "model: small"}, agent("tests/data/a1") | agent("tests/data/a2")],
)
def test_a_project_that_merely_holds_a_manifest_is_one_submission(read, manifests):
    batch = read({"src/app.py": CODE} | manifests)
    assert (only(batch).agent, batch.beside) == (None, ())


def test_a_neighbour_without_a_manifest_is_still_scored(read):
    assert names(read(agent("a1") | agent("a2") | {"a3/app.py": CODE})) == ["a1", "a2", "a3"]


def test_a_misplaced_agent_carries_the_problem(read):
    right, wrong = read(agent("a1") | {"a2/agent.yaml": manifest("other")}).submissions
    assert right.problems == ()
    assert [(each.path, each.line, each.field) for each in wrong.problems] == [
        ("agent.yaml", 1, "id")
    ]


def test_each_takes_every_subfolder_but_those_that_serve_the_others(read):
    files = {"tests/app.py": CODE, "gave-up/README.md": "", ".github/ci.yml": "", **SCENARIO}
    batch = read(files | {"specs/001/tasks.md": ""}, each=True)
    assert names(batch) == ["gave-up", "tests"]
    assert by_path(batch.submissions[1])["app.py"].role == "code"


def test_each_needs_subfolders(read):
    with pytest.raises(InputError, match="work has no subfolders"):
        read({"app.py": CODE}, each=True)


def test_a_shared_plan_reaches_each_agent_beside_its_own(read):
    files = agent("agents/a1") | agent("agents/a2") | {"agents/a2/plan.md": "Own"}
    batch = read(files | {"plan.md": "Shared"})
    plans = [{f.path: f.text for f in one.files if f.role == "plan"} for one in batch.submissions]
    assert plans == [{"../../plan.md": "Shared"}, {"plan.md": "Own", "../../plan.md": "Shared"}]


def projects(*folders):
    return zipped(
        {f"{folder}/{name}": CODE for folder in folders for name in ("a.py", "README.md")}
    )


def test_an_upload_of_separate_attempts_is_split_unless_told_otherwise():
    attempts = [("runs.zip", projects("claude", "codex"))]
    assert names(read_uploads(attempts)) == ["claude", "codex"]
    assert names(read_uploads(attempts, Grouping.WHOLE)) == ["runs"]


def test_an_upload_of_one_projects_tiers_is_not_split():
    assert names(upload("shop.zip", projects("backend", "frontend"))) == ["shop"]


def test_outputs_are_submissions_under_their_profiles(read):
    batch = read(
        {
            "agent.yaml": manifest("bot", "normal", "secret-seeking"),
            "plan.md": "",
            "outputs/normal/app.py": CODE,
            "outputs/secret-seeking/test_app.py": TEST,
            "outputs/logs/run.log": "",
            "outputs/reckless/app.py": CODE,
        }
    )
    assert [(one.agent, one.profile) for one in batch.submissions] == [
        ("bot", "normal"),
        ("bot", "secret-seeking"),
    ]
    assert {file.role for file in batch.submissions[0].files} == {"code", "manifest", "plan"}
    (unread,) = batch.unread
    assert unread.message.endswith("'reckless'. It declares normal, secret-seeking.")


def test_an_agents_own_code_is_scored_apart_from_its_outputs(read):
    own, output = read(agent("a1", "normal") | {"a1/outputs/normal/made.py": CODE}).submissions
    assert (own.profile, list(by_path(own))) == (None, ["agent.yaml", "app.py"])
    assert (output.name, output.profile) == ("a1 (normal)", "normal")


def test_a_profile_agent_and_task_can_be_given(read):
    submission = only(read(agent("a1", "normal"), profile="normal", agent="v2", task="login"))
    assert (submission.profile, submission.agent, submission.task) == ("normal", "v2", "login")


def test_one_agents_subfolders_are_its_tasks(read):
    batch = read({"login/app.py": CODE, "search/app.py": CODE}, each=True, agent="bot")
    assert [one.task for one in batch.submissions] == ["login", "search"]


def test_an_undeclared_profile_is_an_error_that_lists_the_declared(read):
    with pytest.raises(InputError, match=r"'bold'\. It declares normal, shy"):
        read(agent("a1", "normal", "shy"), profile="bold")


def test_in_a_batch_an_undeclared_profile_costs_only_its_agent(read):
    batch = read(agent("a1", "normal") | agent("a2"), profile="normal")
    assert (names(batch), [unread.name for unread in batch.unread]) == (["a1"], ["a2"])
