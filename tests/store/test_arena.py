from codeoptix_core.store import arena
from tests.profiles.builders import report, sources


def test_a_second_report_of_a_match_does_not_replace_the_first(store):
    loss = sources({"a.json": report(won=False)})
    assert arena.save_files(store, loss) == arena.save_files(store, loss) == []
    before = arena.load(store)
    [refusal] = arena.save_files(store, sources({"b.json": report(won=True)}))
    assert "match 'first' was not stored" in refusal
    assert arena.load(store) == before
