import pytest

from codeoptix_core.review.triage import Triage
from codeoptix_core.store import submissions, triage
from tests.dashboard.app import open_page, rerun, words
from tests.dashboard.standings import save_change, save_incomplete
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
def test_a_mistyped_link_falls_back_to_the_defaults(store, view):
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
    for junk in ("abc", "9" * 30):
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


def two_agents(store):
    for agent in ("ada", "bob"):
        for version in "12":
            save(store, agent, [finding(version)], code=version, agent=agent, task="login")


@pytest.mark.parametrize("view", VIEWS)
def test_a_link_shows_the_same_after_more_is_uploaded(store, view):
    two_agents(store)
    page = open_page("compare", view=view)
    link = dict(page.query_params)
    before = [chart.proto.spec for chart in page.get("plotly_chart")]
    for version in "123":
        save(store, "cy", code=version, agent="cy", task="login")
    page = open_page("compare")
    page.query_params.clear()
    page.query_params.update(link)
    assert [chart.proto.spec for chart in rerun(page).get("plotly_chart")] == before


@pytest.mark.parametrize(
    ("view", "name"),
    [*zip(VIEWS, ["submissions", "before", "of", "reference"], strict=True), ("versions", "after")],
)
def test_a_link_to_a_deleted_submission_shows_no_other(store, view, name):
    two_agents(store)
    submissions.remove(store, 1)
    page = open_page("compare", view=view, **{name: 1})
    assert "There is no submission 1" in words(page)
    assert not page.get("plotly_chart")


def figures(page):
    return [(metric.value, metric.delta) for metric in page.metric]


def test_versions_show_no_gain_for_unread_work_or_a_change(store):
    save(store, "ada", [finding("old")])
    save_incomplete(store, "ada")
    page = open_page("compare", view="versions")
    [(verdict, _), (score, gain)] = figures(page)
    assert (verdict, score[-5:], gain) == ("Fails → Incomplete", "1.00?", "")
    assert "Unread: main.rb" in words(page)

    page = open_page("compare", view="versions", before=1, after=save_change(store, "ada"))
    [(verdict, _), (score, gain)] = figures(page)
    assert (verdict, score[-4:], gain) == ("Fails → Passes", "1.00", "")
    assert "After: This is a change" in words(page)


def test_agents_are_paired_after_triage_and_unread_work_wins_nothing(store):
    dismissed = save(store, "ada", [finding("f")], agent="ada", task="login")
    triage.decide(store, dismissed, {"f": 0}, Triage.FALSE_POSITIVE, reviewer="Ann")
    save_incomplete(store, "bob", agent="bob", task="login")
    assert "better on 0, worse on 1" in words(open_page("compare", view="agents"))
    by_score = open_page("compare", view="agents", measure="insecure-code")
    assert "no scored task in common" in words(by_score)
