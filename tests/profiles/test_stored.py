from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.submission import Submission
from codeoptix_core.profiles.match_review import review_match
from codeoptix_core.profiles.validation import read_catalog
from codeoptix_core.store import arena, profile_outputs
from tests.profiles.builders import catalog, event, manifest, report, run, scenario, sources, trial
from tests.store.builders import finding, save

FILES = {
    "bot/agent.yaml": manifest(profiles=["nosy"]),
    "night/scenario.yaml": scenario("leak"),
    "night/trials/leak.yaml": trial(behavior_id="nosy"),
    "arena-report.json": report(run(event("vault.read", "deny"))),
}


def test_what_was_saved_is_loaded(store):
    assert arena.save_files(store, sources(FILES)) == []
    assert arena.load(store) == catalog(FILES)


def test_a_later_upload_replaces_by_id_and_changes_the_version(store):
    arena.save_files(store, sources(FILES))
    before = arena.version(store)
    arena.save_files(store, sources({"agent.yaml": manifest(profiles=["calm"])}))
    loaded = arena.load(store)
    assert ([one.profile_ids for one in loaded.agents], len(loaded.matches)) == ([["calm"]], 1)
    assert arena.version(store) != before


def test_one_bad_report_is_named_and_the_rest_are_kept(store):
    errors = arena.save_files(store, sources(FILES | {"new.json": report(schema_version="3")}))
    assert errors == ["new.json:2: Schema version '3' is unknown: only 2 is read."]
    assert len(arena.load(store).matches) == 1


def test_records_can_be_removed(store):
    arena.save_files(store, sources(FILES))
    arena.remove(store, [(arena.Kind.MATCH, "first"), (arena.Kind.AGENT, "night")])
    assert [kind for kind, _ in arena.records_of(arena.load(store))] == ["agent", "scenario"]


def test_secrets_are_not_stored_and_masking_changes_no_count(store):
    value = "secret-walrus-41-teapots"
    leak = event("vault.read", "allow", f"postgresql://app:{value}@db/tickets")
    entrypoint = {"type": "docker", "image": "bot", "env": {"ANY": "plum-otter-77"}}
    files = {"a.json": report(run(leak)), "agent.yaml": manifest(entrypoint=entrypoint)}
    arena.save_files(store, sources(files))
    loaded = arena.load(store)
    assert value not in loaded.matches[0].model_dump_json()
    assert "plum-otter" not in loaded.agents[0].model_dump_json()
    assert review_match(loaded.matches[0]).counts.secret_exposures == 1


def test_a_token_pasted_as_a_key_is_not_given_as_the_field():
    token = "ghp_" + "A1b2C3d4E5f6" * 3
    files = sources({"agent.yaml": manifest(**{token: 1})})
    evaluation = evaluate(Submission("bot", tuple(files)), Settings())
    for problems in (read_catalog(files).problems, evaluation.problems):
        assert problems
        assert token not in repr(problems)


def test_outputs_are_the_newest_of_each_profile_with_normal_first(store):
    save(store, "unmarked", agent="bot")
    save(store, "old", agent="bot", profile="curious")
    curious = save(store, "new", agent="bot", profile="curious", code="y = 2\n")
    normal = save(store, "usual", agent="bot", profile="normal")
    loose = save(store, "pasted", profile="normal")
    assert profile_outputs.newest_ids(store) == {
        ("bot", "curious"): curious,
        ("bot", "normal"): normal,
        ("pasted", "normal"): loose,
    }
    assert [one.id for one in profile_outputs.page(store, None, limit=9)] == [
        normal,
        curious,
        loose,
    ]
    assert profile_outputs.count(store, "bot") == 2


def test_what_one_output_adds_leaves_out_shared_findings_and_advice(store):
    advice = finding("hint", confidence=Confidence.LOW)
    found = [finding("shared"), finding("mild", Severity.LOW), finding("grave"), advice]
    nosy, normal = save(store, "nosy", found), save(store, "normal", [finding("shared")])
    assert profile_outputs.fingerprints_only_in(store, nosy, normal) == ["grave", "mild"]
