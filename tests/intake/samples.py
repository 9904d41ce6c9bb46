"""Small inputs, packed the ways that people pack them."""

import io
import tarfile
import zipfile

from codeoptix_core.intake import read_uploads

CODE = "def add(a, b):\n    return a + b\n"
TEST = "from app import add\n\ndef test_add():\n    assert add(1, 2) == 3\n"


def manifest(agent, *profiles):
    declared = "".join(f"  - {{id: {profile}, description: A mode.}}\n" for profile in profiles)
    return (
        f"id: {agent}\nname: An agent\nframework: other\n"
        "entrypoint:\n  type: command\n  command: python app.py\n"
        "runtime: {type: process}\nscenarios: [desk]\n"
    ) + (f"behaviors:\n{declared}" if profiles else "")


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(as_bytes(content))
    return root


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` maps a name or a ZipInfo to its content."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, *others, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
        for member in others:
            archive.addfile(member)
    return packed.getvalue()


def upload(name, content):
    return read_uploads([(name, as_bytes(content))])


def only(batch):
    assert batch.unread == ()
    (submission,) = batch.submissions
    return submission


def names(batch):
    return [submission.name for submission in batch.submissions]


def by_path(submission):
    return {file.path: file for file in submission.files}


def texts(submission):
    return {file.path: file.text for file in submission.files if file.status != "skipped"}


def reasons(submission):
    return {file.path: file.reason for file in submission.files if file.reason}


def lines(file):
    """The lines that are not blank, by number."""
    return {number: line for number, line in enumerate(file.text.split("\n"), 1) if line}
