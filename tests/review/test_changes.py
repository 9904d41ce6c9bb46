from dataclasses import replace

from codeoptix_core.model.account import Account, Gap
from codeoptix_core.model.diff import Diff
from codeoptix_core.model.evaluation import Evaluation, Result, Status
from codeoptix_core.model.source import FileStatus, Omission, SourceFile
from codeoptix_core.review.changes import finding_changes
from tests.reports.examples import ADVICE
from tests.store.builders import finding, result


def version(*findings):
    return Evaluation("bot", (SourceFile("app.py", ""),), (result(findings),))


def fates(before, after):
    return [(each.fate, each.finding.fingerprint) for each in finding_changes(before, after)]


def test_findings_are_matched_by_fingerprint_and_advice_is_left_out():
    before = version(finding("kept"), finding("mended"))
    after = version(finding("kept", line=40), finding("fresh"), ADVICE)
    assert fates(before, after) == [("new", "fresh"), ("fixed", "mended"), ("unchanged", "kept")]
    assert finding_changes(before, after)[-1].finding.line == 40


def test_a_finding_that_nothing_looked_for_is_not_fixed():
    crashed = replace(version(), results=(Result("insecure-code", Status.ERROR),))
    skipped = replace(version(), files=(SourceFile("app.py", "", status=FileStatus.SKIPPED),))
    for after in (crashed, skipped):
        assert fates(version(finding("old")), after) == [("not-rechecked", "old")]


def test_a_finding_in_a_renamed_file_is_unchanged():
    before = version(finding("here", path="old.py", signature="same"))
    assert fates(before, version(finding("there", signature="same"))) == [("unchanged", "there")]


def test_a_finding_is_not_fixed_by_moving_to_unread_code_or_by_a_patch_elsewhere():
    elsewhere = replace(version(), files=(SourceFile("other.py", ""),))
    unread = Account(gaps=(Gap("app.rb", Omission.LANGUAGE, "Not analysed.", 9),))
    before = version(finding("old"))
    assert fates(before, elsewhere) == [("fixed", "old")]
    for after in (
        replace(elsewhere, account=unread),
        replace(elsewhere, diff=Diff(None, None, ())),
    ):
        assert fates(before, after) == [("not-rechecked", "old")]
