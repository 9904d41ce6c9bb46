from dataclasses import replace

from codeoptix_core.model.account import Account, Gap
from codeoptix_core.model.details import Details
from codeoptix_core.model.evaluation import Evaluation, Problem, Result, Status
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import Omission
from codeoptix_core.review.verdict import reasons
from codeoptix_core.review.wording import score_text
from tests.reports.examples import INJECTION, NO_PLAN, review
from tests.store.builders import finding, result

READ = Account(analysed_files=1, analysed_lines=9)


def explained(*results, account=READ, problems=()):
    evaluation = Evaluation("bot", (), results, problems, account=account)
    return [(each.weight, each.text) for each in reasons(evaluation)]


def test_what_blocks_comes_first_and_unchecked_is_not_clear():
    assert explained(result([], "vacuous-tests"), NO_PLAN, result([INJECTION])) == [
        (
            "blocks",
            "insecure-code fails at 0.44, under its threshold of 0.70, "
            "with 1 critical finding (sql-injection).",
        ),
        ("caution", "plan-drift was not checked. There is no plan."),
        ("clear", "vacuous-tests passes at 1.00, with no findings."),
        ("clear", "All of the code was analysed: 9 lines in 1 file."),
    ]


def test_errors_manifests_and_unread_code_are_named():
    crashed = Result("style", Status.ERROR, details=Details("It timed out."))
    account = replace(READ, gaps=(Gap("main.go", Omission.LANGUAGE, "It is Go.", 3),))
    problems = (Problem("agent.yaml", 1, "id", "error", "'id' is required."),)
    assert explained(crashed, account=account, problems=problems) == [
        ("blocks", "style could not run. It timed out."),
        ("blocks", "agent.yaml is invalid. 'id' is required."),
        (
            "unread",
            "75% of 12 lines of code were analysed, where a pass needs 90%. Unread: main.go.",
        ),
    ]


def test_strict_mode_is_given_as_the_cause():
    strict = replace(result([finding("a", Severity.LOW)]), status=Status.FAILED, strict_mode=True)
    assert "fails at 0.86, in strict mode" in explained(strict)[0][1]


def test_a_score_is_never_rounded_up_to_its_threshold():
    assert [score_text(score) for score in (0.6999, 0.7, 0.29, 1)] == [
        "0.69",
        "0.70",
        "0.29",
        "1.00",
    ]


def test_only_new_findings_fail_a_gated_review():
    old = replace(INJECTION, is_new=False)
    assert review([old]).verdict == "passed"
    assert review([old, finding("new", is_new=True)]).verdict == "failed"
