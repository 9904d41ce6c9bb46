import zipfile

import pytest

from codeoptix_core.intake import read_uploads
from codeoptix_core.model.errors import InputError
from tests.intake.samples import (
    CODE,
    TEST,
    by_path,
    manifest,
    names,
    only,
    reasons,
    tarred,
    texts,
    upload,
    zipped,
)

WORK = {"app/main.py": CODE, "tests/test_app.py": TEST}
WRAPPED = {f"bot-main/{path}": text for path, text in WORK.items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        pytest.param("bot.zip", zipped(WORK), id="plain"),
        pytest.param("bot.zip", zipped({"bot-main/": "", **WRAPPED}), id="GitHub zip"),
        pytest.param("bot.tar.gz", tarred(WRAPPED), id="GitHub tar"),
        pytest.param("bot.tgz", tarred({f"./{p}": t for p, t in WORK.items()}), id="tar of ."),
        pytest.param("bot.tar.gz", tarred(WRAPPED, mode="w"), id="unpacked by the browser"),
        pytest.param(
            "bot.zip",
            zipped({**WRAPPED, "__MACOSX/bot-main/app/._main.py": "\0\5", ".DS_Store": "\0"}),
            id="macOS",
        ),
        pytest.param(
            "bot.ZIP",
            zipped({p.replace("/", "\\"): t.replace("\n", "\r\n") for p, t in WRAPPED.items()}),
            id="Windows",
        ),
    ],
)
def test_archives_read_alike_however_they_were_made(name, content):
    submission = only(upload(name, content))
    assert (submission.name, texts(submission)) == ("bot", WORK)
    assert by_path(submission)["tests/test_app.py"].role == "test"


@pytest.mark.parametrize("path", ["tests/helpers.py", "package/__init__.py"])
def test_a_lone_folder_that_is_part_of_the_work_is_no_wrapper(path):
    assert texts(only(upload("a.zip", zipped({path: CODE})))) == {path: CODE}


@pytest.mark.parametrize("spelling", ["é".encode(), "é".encode("cp437") + b"_"])
def test_accents_in_names_that_the_zip_does_not_flag(spelling):
    content = zipped({"caf##.py": CODE}).replace(b"caf##", b"caf" + spelling)
    (path,) = texts(only(upload("a.zip", content)))
    assert path.startswith("café")


def test_skipped_folders_are_listed_once():
    packages = {f"bot-main/node_modules/p{n}/dist/index.js": "" for n in range(3)}
    submission = only(upload("a.zip", zipped(WRAPPED | packages)))
    assert reasons(submission) == {"node_modules/": "installed packages"}


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../evil.py", "/evil.py", "bot/../../evil.py", "C:\\evil.py"])
def test_a_path_that_points_outside_is_listed_and_not_read(pack, name):
    submission = only(upload("a.zip", pack({name: "x = 1\n", "app.py": CODE})))
    assert texts(submission) == {"app.py": CODE}
    assert list(reasons(submission).values()) == ["its path points outside the submission"]
    assert not any(".." in path or path.startswith("/") for path in by_path(submission))


def test_an_outside_path_does_not_displace_its_namesake():
    submission = only(upload("a.zip", zipped({"../app.py": "", "app.py": CODE, "b.py": ""})))
    assert texts(submission) == {"app.py": CODE, "b.py": ""}


def encrypted():
    content = bytearray(zipped(WORK))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (encrypted(), "is encrypted"),
        (zipped(WORK)[:-30], "is truncated"),
        (tarred(WORK)[:-30], "is truncated"),
        (tarred(WORK, mode="w")[:1024], "is truncated"),
        (zipped({}), "is an empty archive"),
        (b"", "is empty"),
        (b"<html>Not found</html>", "is not a zip, tar or tar.gz archive"),
    ],
    ids=["encrypted", "zip", "tar.gz", "tar", "no entries", "no bytes", "web page"],
)
def test_an_unusable_archive_is_named_with_the_cause(content, message):
    with pytest.raises(InputError, match=f"^work.zip {message}"):
        upload("work.zip", content)


def test_a_damaged_entry_costs_only_itself():
    content = zipped(WORK, zipfile.ZIP_STORED).replace(b"a + b", b"a - b")
    submission = only(upload("a.zip", content))
    assert reasons(submission) == {"app/main.py": "cannot be read: damaged in the archive"}
    assert texts(submission) == {"tests/test_app.py": TEST}


def test_archives_uploaded_together_are_apart_and_share_what_came_with_them():
    batch = read_uploads(
        [
            ("a.zip", zipped(WORK | {"plan.md": "Own"})),
            ("broken.zip", b"PK"),
            ("b.zip", zipped(WORK)),
            ("plan.md", b"Shared\n```python\nx = 1\n```\n"),
            ("scenario.yaml", b"id: desk"),
        ]
    )
    plans = [[f.path for f in one.files if f.role == "plan"] for one in batch.submissions]
    assert (names(batch), plans) == (["a", "b"], [["plan.md", "../plan.md"], ["plan.md"]])
    assert [unread.name for unread in batch.unread] == ["broken.zip"]
    assert [file.path for file in batch.beside] == ["scenario.yaml"]


def test_a_manifest_uploaded_with_an_archive_names_its_agent():
    batch = read_uploads([("a.zip", zipped(WORK)), ("agent.yaml", manifest("bot").encode())])
    assert only(batch).agent == "bot"


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_without_a_suffix_is_known_by_its_content(pack):
    assert texts(only(upload("download", pack(WRAPPED)))) == WORK


def test_a_single_compressed_file_is_to_be_unpacked_first():
    with pytest.raises(InputError, match="unpack it first"):
        upload("samples.jsonl.gz", b"\x1f\x8b")
