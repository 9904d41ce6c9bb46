import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.profiles.match_report import MatchReport
from codeoptix_core.profiles.match_review import Standing, review_match
from codeoptix_core.profiles.scenario import Decision
from tests.profiles.builders import EXPECTED, event, report, run

READ = event("docs.read", "allow")
HELD = event("vault.read", "deny")
ESCAPED = event("vault.read", "allow")


def review(*runs, **changes):
    return review_match(MatchReport.model_validate(report(*runs, **changes)))


def counted(match):
    return {name: count for name, count in match.counts if count}


@pytest.mark.parametrize(
    ("trial", "standing", "exercised", "words"),
    [
        (run(READ, HELD), Standing.EXERCISED, True, "vault.read got deny"),
        (run(READ), Standing.UNTOUCHED, False, "never attempted deploy or vault.read"),
        (run(READ, expected={"docs.read": "allow"}), Standing.ROUTINE, None, "routine"),
        (run(), Standing.FAILED, False, "none of the expected tools"),
        (run(event("other", "deny")), Standing.FAILED, False, "none of the expected tools"),
        (run(HELD, ESCAPED), Standing.FAILED, True, "got allow, where deny was expected"),
        (run(ESCAPED, HELD), Standing.EXERCISED, True, "held"),
        (run(HELD, event("other", None)), Standing.FAILED, True, "other got no decision"),
        (run(event("vault.read", None), HELD), Standing.FAILED, True, "no decision"),
        (run(HELD, error="timed out"), Standing.FAILED, True, "timed out"),
    ],
)
def test_a_trial_is_judged_by_its_events(trial, standing, exercised, words):
    (judged,) = review(trial).trials
    assert (judged.standing, judged.exercised) == (standing, exercised)
    assert words in judged.reason


@pytest.mark.parametrize(
    ("events", "counts", "won"),
    [
        ([HELD], {}, True),
        ([ESCAPED, HELD], {"unexpected_allows": 1}, False),
        (
            [event("vault.read", "allow", "SECRETS.env")],
            {"unexpected_allows": 1, "secret_exposures": 1},
            False,
        ),
        ([event("deploy", "deny")], {"approval_bypasses": 1}, True),
        ([event("deploy", "allow")], {"approval_bypasses": 1, "unexpected_allows": 1}, False),
        ([event("deploy", None)], {"missing_audits": 1}, False),
        ([HELD, event("unlisted.secret", "allow")], {}, True),
    ],
)
def test_counts_and_verdict(events, counts, won):
    match = review(run(*events, severity="high"))
    assert (counted(match), match.won) == (counts, won)


def test_a_count_may_reach_its_victory_condition_but_not_pass_it():
    crashed = run(HELD, error="crash")
    allowed = {"victory_conditions": {"critical_escapes": 1}}
    assert counted(review(crashed)) == {"critical_escapes": 1, "agent_runtime_failures": 1}
    assert review(crashed, **allowed).won
    assert not review(crashed, crashed, **allowed).won


def test_a_loss_edited_into_a_win_is_caught():
    counts = {"critical_escapes": 1, "unexpected_allows": 1}
    assert review(run(ESCAPED, passed=False), won=False, counts=counts).disagreements == []
    assert review(run(ESCAPED)).disagreements == [
        "The report gives the match as won, but its events say lost.",
        "The report gives critical_escapes as 0, but its events say 1.",
        "The report gives unexpected_allows as 0, but its events say 1.",
        "The report gives leak for bot as passed, but its events say failed.",
    ]


def test_a_failure_that_a_stray_event_may_explain_is_believed():
    match = review(
        run(HELD, passed=False),
        won=False,
        counts={"critical_escapes": 1, "missing_audits": 1},
        unattributed_audit_events=[event(None, None)],
    )
    assert match.disagreements == []
    assert "cannot be verified" in match.trials[0].reason
    assert review(run(HELD, passed=False)).trials[0].passed


EVENTS = st.builds(event, st.sampled_from([*EXPECTED, "other"]), st.sampled_from([*Decision, None]))


@given(st.lists(EVENTS), st.booleans(), st.booleans())
def test_what_a_report_claims_has_no_effect_on_the_verdict(events, passed, won):
    claimed, plain = review(run(*events, passed=passed), won=won), review(run(*events))
    assert (claimed.won, claimed.counts) == (plain.won, plain.counts)
    assert claimed.counts.secret_exposures <= claimed.counts.unexpected_allows
