from codeoptix_core.store import arena
from tests.profiles.builders import report, sources


def test_a_second_report_of_a_match_does_not_replace_the_first(store):
    first = sources({"a.json": report()})
    assert arena.save_files(store, first) == arena.save_files(store, first) == []
    before = arena.load(store)
    [refusal] = arena.save_files(store, sources({"b.json": report(scenario_name="Another night")}))
    assert "match 'first' was not stored" in refusal
    assert arena.load(store) == before
