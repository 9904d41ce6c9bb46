from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from codeoptix_core.model.scoring import score_of
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.review.triage import Outcome, Triage
from codeoptix_core.store import Conflict, findings, submissions, summaries, triage
from codeoptix_core.store.findings import FindingFilter
from tests.store.builders import finding, save, scored

GRAVE, SLIGHT = finding("grave"), finding("slight", Severity.LOW)


def dismiss(store, submission_id, *fingerprints, reviewer="ana"):
    seen = dict.fromkeys(fingerprints, 0)
    triage.decide(store, submission_id, seen, Triage.FALSE_POSITIVE, reviewer=reviewer)


def states(store, submission_id):
    return {key: each.state for key, each in triage.current(store, submission_id).items()}


def test_the_reviewed_score_stands_beside_the_engines(store):
    saved = save(store, "bot", [GRAVE, SLIGHT])
    dismiss(store, saved, "grave")

    summary = summaries.get(store, saved)
    assert (summary.verdict, summary.score) == ("failed", score_of([GRAVE, SLIGHT]))
    assert (summary.reviewed_verdict, summary.reviewed_score) == ("passed", score_of([SLIGHT]))
    assert summary.scores[0].reviewed_score == score_of([SLIGHT])


def test_reopening_restores_the_score_and_the_history_keeps_both(store):
    saved = save(store, "bot", [GRAVE])
    dismiss(store, saved, "grave")
    triage.decide(store, saved, {"grave": 1}, Triage.OPEN, reviewer="ben", note="It is real.")

    assert summaries.get(store, saved).reviewed_score == score_of([GRAVE])
    assert submissions.load_review(store, saved).triage == {}
    assert [(d.state, d.reviewer, d.note) for d in triage.history(store, saved, "grave")] == [
        (Triage.OPEN, "ben", "It is real."),
        (Triage.FALSE_POSITIVE, "ana", ""),
    ]


def test_a_decision_reaches_the_agents_earlier_and_later_uploads_only(store):
    earlier = save(store, "v1", [GRAVE], agent="bot")
    decided = save(store, "v2", [GRAVE], agent="bot")
    dismiss(store, decided, "grave")
    submissions.remove(store, decided)
    later = save(store, "v3", [finding("grave", line=40)], agent="bot")
    stranger = save(store, "v3", [GRAVE], agent="other")

    assert states(store, later) == {"grave": Triage.FALSE_POSITIVE}
    passed = [
        summaries.get(store, each).reviewed_verdict == "passed"
        for each in (earlier, later, stranger)
    ]
    assert passed == [True, True, False]


def test_without_an_agent_a_decision_follows_the_old_name_and_the_new(store):
    first = save(store, "upload", [GRAVE])
    dismiss(store, first, "grave")
    submissions.rename(store, first, "billing")
    for name in ("upload", "billing"):
        assert "grave" in states(store, save(store, name, [GRAVE], code="y = 2"))
    assert states(store, save(store, "unrelated", [GRAVE])) == {}


def test_decisions_and_approval_survive_scoring_again(store):
    saved = save(store, "bot", [GRAVE])
    dismiss(store, saved, "grave")
    triage.conclude(store, saved, 0, Outcome.APPROVED, reviewer="ana")
    submissions.replace_scores(store, saved, scored("bot", [GRAVE, SLIGHT])[1])

    summary = summaries.get(store, saved)
    assert (summary.reviewed_score, summary.outcome) == (score_of([SLIGHT]), Outcome.APPROVED)


def test_a_bulk_decision_that_meets_a_newer_one_decides_nothing(store):
    saved = save(store, "bot", [GRAVE, SLIGHT])
    triage.decide(store, saved, {"slight": 0}, Triage.CONFIRMED, reviewer="ben")
    with pytest.raises(Conflict, match="ben chose 'confirmed'"):
        dismiss(store, saved, "grave", "slight")
    assert states(store, saved) == {"slight": Triage.CONFIRMED}


def test_a_finding_that_scoring_again_removed_can_still_be_decided(store):
    saved = save(store, "bot", [GRAVE])
    dismiss(store, saved, "grave")
    submissions.replace_scores(store, saved, scored("bot")[1])
    triage.decide(store, saved, {"grave": 1}, Triage.CONFIRMED, reviewer="ben")
    assert len(triage.history(store, saved, "grave")) == 2


def test_of_ten_reviewers_at_once_one_wins_and_the_rest_are_told(store):
    saved = save(store, "bot", [GRAVE])
    with ThreadPoolExecutor(10) as pool:
        attempts = {
            name: pool.submit(dismiss, store, saved, "grave", reviewer=name)
            for name in "abcdefghij"
        }
    [decision] = triage.history(store, saved, "grave")
    losers = {name for name, each in attempts.items() if isinstance(each.exception(), Conflict)}
    assert losers == attempts.keys() - {decision.reviewer}


def test_ten_reviewers_on_different_findings_lose_nothing(store):
    saved = save(store, "bot", [finding(key) for key in "abcdefghij"])
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda key: dismiss(store, saved, key), "abcdefghij"))
    assert len(states(store, saved)) == 10
    assert summaries.get(store, saved).reviewed_score == 1.0


def test_an_approval_is_not_overwritten_unseen(store):
    saved = save(store)
    triage.conclude(store, saved, 0, Outcome.SENT_BACK, reviewer="ana", note="No tests.")
    with pytest.raises(Conflict, match="ana chose 'sent back'"):
        triage.conclude(store, saved, 0, Outcome.APPROVED, reviewer="ben")
    triage.conclude(store, saved, 1, Outcome.APPROVED, reviewer="ben")

    history = triage.approval_history(store, saved)
    assert [(each.state, each.reviewer) for each in history] == [
        (Outcome.APPROVED, "ben"),
        (Outcome.SENT_BACK, "ana"),
    ]


def secret(value, fingerprint="key", path="app.py"):
    return finding(fingerprint, secret_digest=value, signature="a key", path=path)


def test_a_decision_on_a_secret_holds_for_that_value_alone(store):
    first = save(store, "bot", [secret("one")])
    changed = save(store, "bot", [secret("two")], code="2")
    dismiss(store, first, "key")
    same = save(store, "bot", [secret("one")], code="3")
    verdicts = [summaries.get(store, each).reviewed_verdict for each in (first, changed, same)]
    assert verdicts == ["passed", "failed", "passed"]
    assert triage.history(store, changed, "key") == []

    triage.decide(store, changed, {"key": 0}, Triage.CONFIRMED, reviewer="ben")
    assert states(store, changed) == {"key": Triage.CONFIRMED}
    assert states(store, same) == {"key": Triage.FALSE_POSITIVE}


@pytest.mark.parametrize("from_git", [False, True])
@pytest.mark.parametrize("value", ["one", "two"])
def test_a_decision_follows_a_moved_secret_only_if_it_is_the_same(store, value, from_git):
    dismiss(store, save(store, "bot", [secret("one", "old", "gone.py")]), "old")
    moved = secret(value)
    if from_git:
        moved = replace(moved, signature="", former_fingerprint="old")
    assert bool(states(store, save(store, "bot", [moved], code="2"))) is (value == "one")


def test_a_double_click_is_one_decision(store):
    saved = save(store, "bot", [GRAVE])
    for _ in range(2):
        dismiss(store, saved, "grave")
        triage.conclude(store, saved, 0, Outcome.APPROVED, reviewer="ana", note="Fine.")
    assert len(triage.history(store, saved, "grave")) == 1
    assert len(triage.approval_history(store, saved)) == 1
    with pytest.raises(Conflict):
        triage.conclude(store, saved, 0, Outcome.APPROVED, reviewer="ana", note="Other words.")


def test_confirmed_advice_is_counted(store):
    advice = [finding(key, confidence=Confidence.LOW) for key in ("sure", "unsure")]
    saved = save(store, "bot", advice)
    save(store, "stranger", advice)
    triage.decide(store, saved, {"sure": 0}, Triage.CONFIRMED, reviewer="ana")
    [listed] = findings.page(store, FindingFilter())
    assert (listed.finding.fingerprint, listed.counted) == ("sure", True)
    assert findings.count(store, FindingFilter()) == 1
    assert findings.count(store, FindingFilter(states=[Triage.CONFIRMED])) == 1
    everything = findings.page(store, FindingFilter(advice=True))
    assert [each.counted for each in everything] == [True, False, False, False]
