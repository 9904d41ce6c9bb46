import hashlib
import stat
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from codeoptix_core.jobs.work import Work
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.triage import Triage
from codeoptix_core.store import StoreError, duplicates, jobs, keys, submissions, tables, triage
from codeoptix_core.store.packing import digest
from tests.store.builders import finding, readable_content, scored

CODE = "password = 'plum-otter-77'"
DIGEST = hashlib.sha256(b"plum-otter-77").hexdigest()
UPLOAD = scored(code=CODE)[0]
MASKED = scored(findings=[finding("a", secret_digest=DIGEST)], code="password = '•••'")[1]


@pytest.fixture(autouse=True)
def key(tmp_path, monkeypatch):
    monkeypatch.setenv(keys.KEY_VARIABLE, str(tmp_path / "config" / "store.key"))
    return keys.key_file()


def test_a_dump_holds_neither_a_secret_nor_a_digest_to_guess_it_by(store):
    token = "ghp_" + "A1b2C3d4E5f6" * 3
    submissions.save(store, UPLOAD, MASKED)
    jobs.finish(store, jobs.create(store, token, b""), [], f"{token}.py is not text.")
    jobs.create(store, "batch", CODE.encode())
    dump = readable_content(store)
    assert "•••".encode() in dump
    plain = (DIGEST, digest(Submission, UPLOAD), hashlib.sha256(CODE.encode()).hexdigest())
    assert [each for each in ("plum-otter", token, *plain) if each.encode() in dump] == []


def test_an_upload_is_known_again_by_its_keyed_digest(store):
    submissions.save(store, UPLOAD, MASKED)
    known = duplicates.digest_of(UPLOAD)
    assert duplicates.names_by_digest(store, [known]) == {known: "bot"}


def test_all_who_race_to_make_the_key_get_the_same_private_one(key):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: keys.current_key().id, range(8)))) == 1
    assert list(key.parent.iterdir()) == [key]
    assert stat.S_IMODE(key.stat().st_mode) == 0o600


def test_the_default_key_is_in_the_users_config_folder(tmp_path, monkeypatch):
    monkeypatch.delenv(keys.KEY_VARIABLE)
    monkeypatch.setattr(keys, "user_config_path", lambda name, **_: tmp_path / name)
    assert keys.key_file() == tmp_path / "codeoptix-review" / "store.key"


def test_without_the_key_all_but_scoring_again_works(store, key):
    saved = submissions.save(store, UPLOAD, MASKED)
    lost = key.read_text()
    key.unlink()
    assert submissions.load(store, saved) == MASKED
    triage.decide(store, saved, {"a": 0}, Triage.ACCEPTED_RISK, reviewer="ana")
    assert "a" in triage.current(store, saved)
    with pytest.raises(StoreError, match=r"store\.key is missing"):
        submissions.load_original(store, saved)

    later = submissions.save(store, replace(UPLOAD, name="later"), MASKED)
    assert submissions.load_original(store, later).files == UPLOAD.files
    done, [fault] = Work(stored_ids=(saved,)).do(store, lambda *_: None)
    assert done == []
    assert "1 submission could not be scored again" in fault
    assert "holds the wrong key" in fault

    key.write_text(key.read_text() + lost)
    assert submissions.load_original(store, saved) == UPLOAD
    submissions.replace_scores(store, saved, MASKED)
    assert "a" in triage.current(store, saved)


@pytest.mark.parametrize("content", ["", "hunter2\n"])
def test_a_file_that_is_no_key_is_named_and_left_alone(key, content):
    key.parent.mkdir()
    key.write_text(content)
    with pytest.raises(StoreError, match=r"store\.key must hold 64"):
        keys.current_key()
    assert key.read_text() == content


def test_a_damaged_upload_is_not_blamed_on_the_key(store):
    saved = submissions.save(store, UPLOAD, MASKED)
    with store.writing() as connection:
        packed = connection.scalar(select(tables.originals.c.packed))
        connection.execute(update(tables.originals).values(packed=packed[:-1]))
    with pytest.raises(StoreError, match="damaged"):
        submissions.load_original(store, saved)
