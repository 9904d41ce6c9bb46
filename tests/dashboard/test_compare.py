import pytest

from tests.dashboard.app import open_page, words
from tests.store.builders import finding, save

VIEWS = ["side-by-side", "versions", "trend", "agents"]


@pytest.mark.parametrize(
    ("view", "advice"),
    [
        ("side-by-side", "at least two"),
        ("versions", "two different"),
        ("trend", "second submission"),
        ("agents", "No agents to pair"),
    ],
)
def test_each_view_says_what_it_still_needs(store, view, advice):
    assert "Nothing to review yet" in words(open_page("compare", view=view))
    save(store)
    assert advice in words(open_page("compare", view=view))


@pytest.mark.parametrize("view", VIEWS)
def test_a_stale_or_mistyped_link_falls_back_to_the_defaults(store, view):
    for agent in ("ada", "bob"):
        for version in "12":
            save(store, agent, [finding(version)], code=version, agent=agent, task="login")
    names = [
        "submissions",
        "before",
        "after",
        "of",
        "reference",
        "agents",
        "detail",
        "page",
        "fate",
    ]
    for junk in ("999", "9" * 30):
        assert open_page("compare", view=view, **dict.fromkeys(names, junk)).get("plotly_chart")


def test_versions_open_on_the_latest_revision_with_its_diff(store):
    save(store, "ada", code="x = 1\n")
    save(store, "ada", code="x = 2\n")
    save(store, "bob")
    page = open_page("compare", view="versions")
    assert [box.value for box in page.selectbox[:2]] == [1, 2]
    assert "1 file changed" in str(page.main)


@pytest.mark.parametrize(
    ("tasks", "conclusion"),
    [
        (5, "With 5 shared tasks, there is too little"),
        (6, "Over 6 shared tasks, bob is ahead of ada"),
    ],
)
def test_a_winner_needs_enough_shared_tasks(store, tasks, conclusion):
    save(store, "ada", agent="ada", task="unshared")
    for task in map(str, range(tasks)):
        save(store, "ada", [finding("f")], agent="ada", task=task)
        save(store, "bob", agent="bob", task=task)
    assert conclusion in words(open_page("compare", view="agents"))
