"""A store that the first release wrote from real uploads, with a decision on every finding."""

import re
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from codeoptix_core.engine import evaluate
from codeoptix_core.jobs.work import Work
from codeoptix_core.store import findings, submissions, summaries, triage
from codeoptix_core.store.findings import FindingFilter
from tests.store.builders import readable_content

DUMP = Path(__file__).with_name("released_0001.sql").read_text("utf-8")
FLAWED = 6
SECRET = "67550290fdcee21d1e83cb1786c74504"  # The fingerprint of its password.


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


def password_in(upload):
    [settings] = (file for file in upload.files if file.path == "settings.py")
    return re.search(r"DB_PASSWORD = '(.*)'", settings.text)[1]


def with_text_replaced(upload, old, new):
    files = tuple(replace(file, text=file.text.replace(old, new)) for file in upload.files)
    return replace(upload, files=files)


def test_a_decision_stays_with_the_secret_that_it_was_made_on(released):
    first = submissions.load_original(released, FLAWED)
    for old, is_decided in (("import hashlib", True), (password_in(first), False)):
        later = with_text_replaced(first, old, f"{old}2")
        saved = submissions.save(released, later, evaluate(later))
        assert SECRET in fingerprints_in(released, saved)
        assert (SECRET in triage.current(released, saved)) is is_decided


def fingerprints_in(store, submission_id):
    listed = findings.page(store, FindingFilter(submission_ids=[submission_id]))
    return {each.finding.fingerprint for each in listed}


def test_a_dismissal_that_a_changed_secret_had_inherited_is_taken_back(restore):
    with closing(sqlite3.connect(":memory:")) as old:
        old.executescript(DUMP)
        [(packed,)] = old.execute(f"SELECT packed FROM originals WHERE submission_id = {FLAWED}")
        changed = zlib.decompress(packed).replace(b"DB_PASSWORD = '", b"DB_PASSWORD = 'x7")
        old.execute("INSERT INTO originals VALUES (7, ?)", [zlib.compress(changed)])
        for table, owner, change in (
            ("submissions", "id", "id = 7, digest = 'new', created_at = '2099-01-01 00:00:00'"),
            ("results", "submission_id", "submission_id = 7"),
            ("findings", "submission_id", "submission_id = 7, id = id + 100"),
        ):
            old.executescript(
                f"CREATE TABLE copy AS SELECT * FROM {table} WHERE {owner} = {FLAWED};"
                f"UPDATE copy SET {change}; INSERT INTO {table} SELECT * FROM copy; DROP TABLE copy"
            )
        store = restore("\n".join(old.iterdump()))
    assert triage.current(store, FLAWED).keys() - triage.current(store, 7).keys() == {SECRET}
    verdicts = [summaries.get(store, each).reviewed_verdict for each in (FLAWED, 7)]
    assert verdicts == ["passed", "failed"]


def test_no_plain_upload_is_left_after_the_upgrade(released):
    left = readable_content(released)
    assert password_in(submissions.load_original(released, FLAWED)).encode() not in left
    if released.url.get_backend_name() == "sqlite":
        left += b"".join(map(Path.read_bytes, Path(released.url.database).parent.glob("old.db*")))
    packed = [bytes.fromhex(each) for each in re.findall(r"X'(\w+)'", DUMP)]
    digests = re.findall(r'"submissions" VALUES\(\d+,\'(\w+)', DUMP)
    assert len(packed) == len(digests) == FLAWED
    assert not any(each[:40] in left for each in packed + [each.encode() for each in digests])
