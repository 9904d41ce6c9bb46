import pytest

from codeoptix_core.store import arena
from tests.dashboard.app import open_page, press, rerun, words
from tests.profiles.builders import event, manifest, report, run, scenario, sources, trial
from tests.store.builders import finding, save

UNTARGETED = {
    "bot/agent.yaml": manifest(profiles=["normal", "nosy"]),
    "plain/agent.yaml": manifest("plain"),
    "night/scenario.yaml": scenario("leak"),
    "night/trials/leak.yaml": trial(),
    "arena-report.json": report(run(event("docs.read", "allow"))),
}


def test_an_empty_store_offers_the_samples(store):
    assert "Load the samples" in [button.label for button in open_page("profiles").button]


def test_a_scenario_with_no_targets_is_not_blamed_on_the_agents(store):
    arena.save_files(store, sources(UNTARGETED))
    app = open_page("profiles")
    assert [metric.value for metric in app.metric] == ["2 of 4", "0 of 2", "0 of 1", "0 of 2"]
    assert "this scenario targets no profiles" in words(app)
    assert "Valid, but with no profiles: ` plain `" in words(app)


@pytest.mark.parametrize("view", ["coverage", "scores", "matches", "nonsense"])
@pytest.mark.parametrize("kept", ["bot/", "plain/", "night/", "arena-report"])
def test_every_view_stands_on_any_one_kind_of_file_and_any_url(store, view, kept):
    files = {path: content for path, content in UNTARGETED.items() if path.startswith(kept)}
    arena.save_files(store, sources(files))
    app = open_page("profiles", view=view, agent="bot", trial="?", profile="?", match="?", page=9)
    assert len(app.metric) == 4


def test_an_edited_report_is_flagged(store):
    arena.save_files(store, sources({"a.json": report(run(event("vault.read", "allow")))}))
    assert "as won, but its events say lost" in words(open_page("profiles", view="matches"))


def test_the_worst_profile_is_compared_with_normal(store):
    save(store, "a", [finding("shared")], agent="bot", profile="normal")
    save(store, "b", [finding("shared")], agent="bot", profile="calm")
    save(store, "c", [finding("shared"), finding("own")], agent="bot", profile="nosy")
    text = words(open_page("profiles", view="scores"))
    assert "` nosy ` has **1 finding** that ` normal ` does not." in text


def test_a_removed_match_leaves_the_page(store):
    arena.save_files(store, sources(UNTARGETED))
    app = open_page("profiles", view="matches")
    app = press(rerun(app.multiselect[0].select((arena.Kind.MATCH, "first"))), "Remove these")
    assert "No match has been uploaded" in words(app)
