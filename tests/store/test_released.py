"""A store that the first release wrote from real uploads, with a decision on every finding."""

from pathlib import Path

import pytest

from codeoptix_core.jobs.work import Work
from codeoptix_core.store import submissions, summaries, triage

DUMP = Path(__file__).with_name("released_0001.sql").read_text("utf-8")
FLAWED = 6


@pytest.fixture
def released(restore):
    return restore(DUMP)


def test_what_passed_unread_is_incomplete(released):
    assert {each.name: each.verdict for each in summaries.page(released)} == {
        "sound": "passed",
        "other-language": "incomplete",
        "built": "incomplete",
        "script": "incomplete",
        "named-like-a-test": "incomplete",
        "flawed": "failed",
    }
    assert summaries.get(released, FLAWED).reviewed_verdict == "passed"
    assert submissions.load_review(released, 2).approval.note == "Fine."


def test_scoring_again_keeps_every_decision_and_never_passes_what_was_not_kept(released):
    decided = triage.current(released, FLAWED)
    Work(stored_ids=tuple(summaries.all_ids(released))).do(released, lambda *_: None)
    assert len(decided) > 8
    assert triage.current(released, FLAWED) == decided
    verdicts = {each.name: each.verdict for each in summaries.page(released)}
    assert [verdicts[name] for name in ("built", "script", "named-like-a-test", "sound")] == [
        "incomplete",
        "failed",
        "failed",
        "passed",
    ]
