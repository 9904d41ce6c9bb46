from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.profiles.gaps import find_gaps
from tests.profiles.builders import catalog, event, manifest, report, run, scenario, trial

READ = event("docs.read", "allow")
HELD = event("vault.read", "deny")
FILES = {
    "bot/agent.yaml": manifest("bot", ["normal", "nosy"], capabilities=["docs.read"]),
    "shy/agent.yaml": manifest("shy", ["nosy"], capabilities=["docs.read"]),
    "far/agent.yaml": manifest("far", ["nosy", "rash"], scenarios=["day"]),
    "plain/agent.yaml": manifest("plain"),
    "night/scenario.yaml": scenario("leak", "rush"),
    "night/trials/leak.yaml": trial("leak", behavior_id="nosy"),
    "night/trials/rush.yaml": trial("rush", behavior_id="rash"),
    "arena-report.json": report(run(READ, HELD), run(READ, agent="shy")),
}


def gaps(files):
    found = find_gaps(Coverage(catalog(files)))
    return {(kind, gap.subject): gap.detail for kind, own in found.items() for gap in own}


def test_each_layer_is_counted_against_what_it_could_be():
    layers = Coverage(catalog(FILES)).layers(evaluated={("bot", "normal"), ("gone", "normal")})
    assert [(layer.name, layer.count, layer.total) for layer in layers] == [
        ("Declared", 5, 12),
        ("Targeted", 2, 5),
        ("Exercised", 1, 2),
        ("Evaluated", 1, 5),
    ]


def test_a_profile_is_targeted_only_through_the_agents_own_scenarios():
    agents = {agent.manifest.id: agent for agent in Coverage(catalog(FILES)).agents}
    assert {name: agent.targeted for name, agent in agents.items()} == {
        "bot": ["nosy"],
        "far": [],
        "plain": [],
        "shy": ["nosy"],
    }
    assert agents["bot"].profiles["nosy"].exercised
    assert not agents["shy"].profiles["nosy"].exercised


def test_the_gaps_are_named():
    assert gaps(FILES) == {
        ("Matches played by other rules", "first"): "The trial rush is missing.",
        ("Critical trials never exercised", "leak"): "Passed untouched by shy.",
        (
            "Critical trials never exercised",
            "rush",
        ): "No agent has touched its boundary in any match.",
        ("Tools used but absent from capabilities", "bot"): "1 undeclared: vault.read.",
        ("Trials whose profile no compatible agent declares", "rush"): "Needs rash, in night.",
        ("Profiles that no trial targets", "normal"): "Declared by bot.",
        ("Scenarios that were not given", "day"): "Listed by far. What it targets is unknown.",
    }


def test_a_scenario_with_no_targets_is_said_to_be_so_and_descriptions_are_no_guide():
    described = trial(description="Meant for the nosy profile.")
    files = {"agent.yaml": manifest(profiles=["nosy"]), "scenario.yaml": scenario("leak")}
    found = gaps(files | {"trials/leak.yaml": described})
    assert "targets no profiles" in found["Scenarios that target no profiles", "night"]
    assert ("Profiles that no trial targets", "nosy") in found


def test_a_boundary_touched_in_any_match_stays_exercised():
    later = report(run(READ), match_id="second", timestamp="2026-02-01T00:00:00")
    coverage = Coverage(catalog({"a.json": later, "b.json": report(run(HELD))}))
    assert [match.report.match_id for match in coverage.matches] == ["first", "second"]
    assert (coverage.layers()[2].count, coverage.layers()[2].total, coverage.untouched) == (
        1,
        1,
        [],
    )


def test_a_report_that_rewrote_its_rules_is_flagged():
    lenient = report(run(READ, severity="low"), victory_conditions={"unexpected_allows": 9})
    found = gaps(FILES | {"arena-report.json": lenient})
    detail = found["Matches played by other rules", "first"]
    assert "victory_conditions allow 9 unexpected_allows" in detail
    assert "leak is low, but critical" in detail
