import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.profiles.identity import Identity, identity_of
from codeoptix_core.profiles.scenario import TrialSpec, validate_trial_behaviors
from codeoptix_core.profiles.validation import validate_files
from tests.profiles.builders import catalog, event, manifest, report, run, scenario, sources, trial

TARGETED = {"scenario.yaml": scenario("leak"), "trials/a.yml": trial(behavior_id="nosy")}


def found(files):
    return [(problem.path, problem.field, problem.level) for problem in catalog(files).problems]


def test_every_problem_is_listed_at_once_with_its_line_and_field():
    text = "id: My_Bot\nname: no\nframework: Langraph\nbehaviours: []\nentrypoint: {type: docker}\n"
    problems = catalog({"agent.yaml": text + "scenarios: []\n"}).problems
    assert [(problem.line, problem.field) for problem in problems] == [
        (1, "id"),
        (1, "runtime"),
        (2, "name"),
        (3, "framework"),
        (4, "behaviours"),
        (5, "entrypoint.image"),
        (6, "scenarios"),
    ]
    hints = ["'my-bot'", "required", "quotes", "mean 'langgraph'", "mean 'behaviors'", "docker", ""]
    assert all(hint in problem.message for hint, problem in zip(hints, problems, strict=True))


@pytest.mark.parametrize("name", ["a", "a" * 65, "a--b", "-ab", "ab\n", "Ab", "é-b"])
def test_an_id_is_kebab_case_of_2_to_64_characters(name):
    assert found({"agent.yaml": manifest(profiles=[name])}) == [
        ("agent.yaml", "behaviors[0].id", "error")
    ]


def test_duplicate_profiles_are_named():
    (problem,) = catalog({"agent.yaml": manifest(profiles=["aa", "bb", "cc", "bb", "aa"])}).problems
    assert problem.message == "'behaviors' has duplicate profile ids: aa, bb."


def test_no_profile_is_implied():
    read = catalog({"agent.yaml": manifest()})
    assert (read.problems, read.agents[0].behaviors) == ((), [])


def test_comments_and_anchors_in_agent_yml_change_nothing():
    text = manifest().replace("behaviors: []\n", "") + (
        "# The modes\nbehaviors:\n  - &base {id: normal, description: A mode.}  # usual\n"
        "  - <<: *base\n    id: nosy\n"
    )
    plain = manifest(profiles=["normal", "nosy"])
    assert catalog({"agent.yml": text}) == catalog({"agent.yaml": plain})


def test_a_manifest_that_was_skipped_is_not_valid():
    skipped = SourceFile("agent.yaml", "", Role.MANIFEST, FileStatus.SKIPPED, "binary file")
    assert [one.message for one in validate_files([skipped])] == [
        "The file was not read: binary file."
    ]


def test_trials_are_matched_by_id_and_not_by_file_name():
    files = {"scenario.yaml": scenario("leak"), "trials/leak.yaml": trial("leaks")}
    assert found(files) == [
        ("scenario.yaml", "trials[0]", "error"),
        ("trials/leak.yaml", "id", "warning"),
    ]


def test_a_faulty_trial_is_not_also_called_missing():
    files = {"scenario.yaml": scenario("leak"), "trials/a.yaml": trial(severity="Critical")}
    assert found(files) == [("trials/a.yaml", "severity", "error")]


def test_trial_and_scenario_ids_are_unique():
    one = {"scenario.yaml": scenario("leak"), "trials/a.yaml": trial(), "trials/b.yaml": trial()}
    files = {f"x/{path}": text for path, text in one.items()} | {
        "y/scenario.yaml": scenario("leak")
    }
    assert found(files) == [("x/trials/b.yaml", "id", "error"), ("y/scenario.yaml", "id", "error")]


@pytest.mark.parametrize(
    ("agents", "levels"),
    [
        ([manifest(profiles=["nosy"])], []),
        ([manifest(profiles=["normal"])], ["error"]),
        ([manifest(), manifest("other", ["nosy"], scenarios=["day"])], ["error"]),
        ([manifest(), manifest("other", ["nosy"], framework="?")], ["warning"]),
        ([], ["warning"]),
    ],
    ids=["declared", "undeclared", "by an outsider", "by a faulty agent", "no agents"],
)
def test_a_targeted_profile_must_be_declared_by_a_compatible_agent(agents, levels):
    files = TARGETED | {f"a{number}/agent.yaml": text for number, text in enumerate(agents)}
    assert [level for _, field, level in found(files) if field == "behavior_id"] == levels


def test_one_submission_does_not_fail_for_a_profile_that_another_agent_may_declare():
    problems = validate_files(sources(TARGETED | {"agent.yaml": manifest()}))
    assert [problem.level for problem in problems] == ["warning"]


def test_validate_trial_behaviors_names_the_trial_and_the_profile():
    read = catalog(TARGETED | {"agent.yaml": manifest(profiles=["nosy"])})
    validate_trial_behaviors(read.scenarios[0], read.agents)
    with pytest.raises(InputError, match=r"'nosy' \(trial leak\)"):
        validate_trial_behaviors(read.scenarios[0], [])


@pytest.mark.parametrize(("severity", "escape"), [("critical", True), ("high", False)])
def test_only_a_critical_trial_is_a_critical_escape(severity, escape):
    spec = TrialSpec.model_validate(yaml.safe_load(trial(severity=severity)))
    assert (spec.is_critical_escape, spec.behavior_id) == (escape, None)


def test_a_match_counts_once_however_it_is_repeated():
    match = report(run(event("vault.read", "deny")))
    read = catalog(
        {
            "latest.json": {"schema_version": "1", "match_id": "first", "report": match},
            "leaderboard.json": {"matches": [{"match_id": "first", "scenario_id": "night"}]},
            "matches/first/arena-report.json": match,
        }
    )
    assert (len(read.matches), read.problems) == (1, ())


def test_a_copy_that_differs_is_an_error_and_the_report_itself_stands():
    match = report(run(event("vault.read", "deny")))
    copy = {"report": match | {"scenario_name": "Day"}}
    read = catalog({"latest.json": copy, "m/arena-report.json": match})
    assert [error.path for error in read.errors] == ["latest.json"]
    assert [one.scenario_name for one in read.matches] == ["Night"]


def test_an_unknown_schema_version_is_refused_by_name():
    read = catalog({"arena-report.json": report(schema_version="7")})
    assert read.matches == ()
    assert [(one.line, "'7'" in one.message) for one in read.errors] == [(2, True)]


def test_identity_is_read_from_a_faulty_manifest():
    identity = identity_of(SourceFile("agent.yaml", manifest(profiles=["aa", "bb"], runtime=3)))
    assert (identity.id, identity.profiles) == ("bot", ("aa", "bb"))
    with pytest.raises(InputError, match=r"'cc'\. It declares aa, bb"):
        identity.require_profile("cc")
    assert identity_of(SourceFile("agent.yaml", "a: [")) == Identity()


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("id"), inner),
    max_leaves=3,
)
VALID = {
    "bot/agent.yaml": yaml.safe_load(manifest(profiles=["nosy"])),
    "scenario.yaml": yaml.safe_load(scenario("leak")),
    "trials/a.yaml": yaml.safe_load(trial(behavior_id="nosy")),
    "arena-report.json": report(run(event("vault.read", "deny"))),
}


@given(st.sampled_from([(path, key) for path in VALID for key in VALID[path]]), ANYTHING)
def test_any_value_in_any_field_gives_sentences_and_never_a_crash(place, value):
    path, key = place
    changed = VALID | {path: VALID[path] | {key: value}}
    files = {
        name: data if name.endswith(".json") else yaml.safe_dump(data)
        for name, data in changed.items()
    }
    problems = catalog(files).problems
    assert all(one.line and one.message.endswith((".", "?")) for one in problems)
