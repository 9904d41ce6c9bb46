from dataclasses import replace

import pytest

from codeoptix_core.model.evaluation import Result, Status
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.review.triage import Triage
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.store import findings, submissions, summaries, triage
from codeoptix_core.store.findings import FindingFilter
from codeoptix_core.store.summaries import Order, SubmissionFilter
from tests.store.builders import finding, save, scored


@pytest.fixture
def ids(store):
    risky = [
        finding("low", Severity.LOW, rule="debug", path="web_app.py"),
        finding("high"),
        finding("hint", confidence=Confidence.LOW),
    ]
    return {
        "clean": save(store, "clean", agent="a", task="100% done"),
        "leaky": save(store, "leaky", [finding("key", Severity.CRITICAL)], agent="b"),
        "Risky": save(store, "Risky", risky, agent="a", profile="normal"),
    }


def names(store, *where, **options):
    return [summary.name for summary in summaries.page(store, *where, **options)]


def fingerprints(store, limit=None, offset=0, **where):
    listed = findings.page(store, FindingFilter(**where), limit=limit, offset=offset)
    return [each.finding.fingerprint for each in listed]


@pytest.mark.usefixtures("ids")
def test_submissions_are_ordered_and_paged(store):
    assert names(store) == ["leaky", "Risky", "clean"]
    assert names(store, order=Order.NAME) == ["clean", "leaky", "Risky"]
    assert names(store, order=Order.NEWEST, limit=1) == ["Risky"]
    assert names(store, order=Order.OLDEST, limit=1, offset=1) == ["leaky"]


def test_submissions_are_filtered(store, ids):
    assert names(store, SubmissionFilter(agent="a", reviewed_verdict="failed")) == ["Risky"]
    assert names(store, SubmissionFilter(profile="normal")) == ["Risky"]
    assert names(store, SubmissionFilter(search="RISK")) == ["Risky"]
    assert names(store, SubmissionFilter(search="%")) == ["clean"]
    assert names(store, SubmissionFilter(search="\0")) == []
    assert names(store, SubmissionFilter(ids=[ids["clean"], 999])) == ["clean"]
    assert names(store, SubmissionFilter(ids=[])) == []
    assert summaries.distinct(store, "agent") == ["a", "b"]


def test_totals_leave_advice_out(store, ids):
    counts = {Severity.LOW: 1, Severity.MEDIUM: 0, Severity.HIGH: 1, Severity.CRITICAL: 0}
    assert summaries.totals(store, SubmissionFilter(agent="a")) == summaries.Totals(
        2, {"failed": 1, "incomplete": 0, "passed": 1}, counts
    )
    [score] = summaries.get(store, ids["Risky"]).scores
    assert (score.counts, score.advice) == (counts, 1)


def test_an_empty_store_totals_zero(store):
    assert summaries.totals(store) == summaries.Totals(
        0, dict.fromkeys(Verdict, 0), dict.fromkeys(Severity, 0)
    )


def test_a_result_without_a_score_is_not_the_lowest_score(store):
    submission, evaluation = scored()
    results = (*evaluation.results, Result("plan-drift", Status.NOT_APPLICABLE))
    saved = submissions.save(store, submission, replace(evaluation, results=results))
    summary = summaries.get(store, saved)
    assert (summary.score, [each.score for each in summary.scores]) == (1.0, [1.0, None])


def test_findings_are_gravest_first_and_filtered(store, ids):
    assert fingerprints(store) == ["key", "high", "low"]
    assert fingerprints(store, advice=True, limit=2, offset=1) == ["high", "hint"]
    assert fingerprints(store, submission_ids=[ids["Risky"]], severities=[Severity.LOW]) == ["low"]
    assert fingerprints(store, rules=["debug"], paths=["web_app.py"]) == ["low"]
    assert fingerprints(store, search="_") == ["low"]
    assert fingerprints(store, behaviors=["plan-drift"]) == []


def test_findings_are_counted_by_rule_and_decision(store, ids):
    triage.decide(store, ids["leaky"], {"key": 0}, Triage.CONFIRMED, reviewer="ana")
    assert sorted(findings.count_by(store, FindingFilter(), "rule", "state")) == [
        ("debug", Triage.OPEN, 1),
        ("sql-injection", Triage.CONFIRMED, 1),
        ("sql-injection", Triage.OPEN, 1),
    ]
    assert findings.count(store, FindingFilter(states=[Triage.OPEN])) == 2
    assert fingerprints(store, states=[Triage.CONFIRMED]) == ["key"]


def test_attached_findings_replace_the_same_tools_and_survive_scoring_again(store):
    submission, evaluation = scored()
    saved = submissions.save(store, submission, evaluation)
    semgrep, bandit = finding("s", origin="Semgrep"), finding("new", origin="Bandit")
    findings.attach(store, saved, [finding("old", origin="Bandit"), semgrep])
    findings.attach(store, saved, [bandit])
    submissions.replace_scores(store, saved, evaluation)

    review = submissions.load_review(store, saved)
    assert (review.evaluation, review.attached) == (evaluation, (semgrep, bandit))
    assert fingerprints(store, origins=["Bandit"]) == ["new"]
    assert summaries.get(store, saved).score == 1.0


def test_search_matches_accented_capitals(store):
    saved = save(store, "ÉCOLE (Ü)", [finding("a", message="Ключ найден")])
    save(store, "ecole", [finding("b")])
    for words in ("école", "ÉCOLE", "(ü)"):
        assert summaries.all_ids(store, SubmissionFilter(search=words)) == [saved]
    assert summaries.all_ids(store, SubmissionFilter(search="é.ole")) == []
    assert findings.count(store, FindingFilter(search="кЛЮЧ Н")) == 1


def test_a_clean_report_replaces_its_own_tools_findings(store):
    saved = save(store)
    findings.attach(store, saved, [finding("a", origin="Bandit"), finding("b", origin="Semgrep")])
    findings.attach(store, saved, [], tools=["Bandit"])
    assert findings.attached_counts(store) == {"Semgrep": 1}
