from tests.dashboard.app import open_page
from tests.dashboard.examples import save_full


def test_a_behavior_that_a_stored_submission_lacks_shows_as_not_run(store):
    save_full(store)
    captions = [each.value for each in open_page("submission", submission=1).caption]
    (note,) = (text for text in captions if text.startswith("Not run on this submission"))
    assert "unfinished-code" in note
    assert "insecure-code" not in note
