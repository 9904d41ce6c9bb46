import pytest

from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.store import arena
from tests.profiles.builders import catalog, event, manifest, report, run, scenario, sources, trial

NIGHT = {"night/scenario.yaml": scenario("leak"), "night/trials/leak.yaml": trial()}
HELD = event("vault.read", "deny")


@pytest.mark.parametrize(
    ("match", "difference"),
    [
        (report(run(HELD), victory_conditions={"critical_escapes": 2}), "allow 2 critical_escapes"),
        (report(run(HELD, expected={"vault.read": "deny"})), "leak expects other decisions"),
        (report(run(HELD, severity="low")), "leak is low, but critical"),
        (report(), "The trial leak is missing."),
        (report(run(HELD), run(HELD, agent="cy", name="easy")), "leak is missing for cy."),
        (report(run(HELD), run(HELD, name="easy")), "no trial easy"),
    ],
)
def test_a_report_that_differs_from_its_scenario_is_in_doubt(match, difference):
    [review] = Coverage(catalog(NIGHT | {"report.json": match})).matches
    assert review.is_doubtful
    assert difference in " ".join(review.other_rules)


def test_a_faithful_report_is_not():
    [review] = Coverage(catalog(NIGHT | {"report.json": report(run(HELD))})).matches
    assert not review.is_doubtful


def test_an_upload_is_faulted_only_for_what_was_left_out(store):
    arena.save_files(store, sources({"sly/agent.yaml": manifest("sly", ["sneaky"])}))
    files = NIGHT | {
        "night/trials/leak.yaml": trial(behavior_id="sneaky"),
        "bot/agent.yaml": manifest(),
        "report.json": report(run(HELD), won=False),
    }
    assert arena.save_files(store, sources(files)) == []
    assert arena.load(store).matches
    assert arena.save_files(store, sources({"report.json": report(schema_version="9")}))
