from dataclasses import replace

from codeoptix_core.model.source import SourceFile
from codeoptix_core.store import comparisons, submissions
from tests.store.builders import finding, save, scored


def test_an_agents_latest_attempt_at_each_task_counts(store):
    save(store, "a", [finding("f")], agent="ada", task="one")
    retry = save(store, "a", code="retry", agent="ada", task="one")
    other = save(store, "b", [finding("f")], agent="ada", task="two")
    save(store, "c", agent="ada", task="three", profile="reckless")
    ada, reckless = comparisons.agents(store, limit=5)
    assert (ada.submissions, ada.tasks, reckless.profile) == (3, 2, "reckless")
    assert comparisons.attempts(store, ada, None) == {"one": (retry, 1), "two": (other, 0)}
    assert comparisons.attempts(store, ada, "insecure-code")["two"] == (other, 0.6408)
    assert comparisons.attempts(store, ada, "plan-drift") == {}
    assert comparisons.repeated_tasks(store, ada) == ["one"]
    assert comparisons.history(store, ada, None, limit=2) == [other, retry]


def test_a_revision_is_the_same_agent_task_and_profile(store):
    first = save(store, agent="ada", task="one")
    unrelated = save(store, agent="ada", task="two")
    assert comparisons.latest_revision(store) is None
    second = save(store, code="again", agent="ada", task="one")
    save(store, agent="ada", task="one", profile="reckless")
    assert comparisons.latest_revision(store) == (first, second)
    assert comparisons.latest_revision(store, after=unrelated) is None


def test_changed_paths_are_those_added_removed_or_edited(store):
    def stored(**texts):
        files = tuple(SourceFile(path, text) for path, text in texts.items())
        return submissions.save(store, *(replace(each, files=files) for each in scored()))

    before, after = stored(same="1", edited="1", gone="1"), stored(same="1", edited="2", added="1")
    assert comparisons.changed_paths(store, before, after) == ["added", "edited", "gone"]
