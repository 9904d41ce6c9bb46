"""Secrets that only the layout of their file marks: account files, tables and YAML blocks."""

import re
from collections.abc import Iterator

from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.semantic.secrets.candidate import Candidate
from codeoptix_core.semantic.secrets.encoded import decoded
from codeoptix_core.semantic.secrets.vocabulary import (
    Credential,
    confidence_in,
    credential_named,
    is_placeholder,
)

# A file's name, what it holds, and where.
_ACCOUNT_FILES = [
    (
        re.compile(rf"(^|[/._-])({name})(\.(?!py$|[jt]s$|md$|rst$)\w+)?$"),
        kind,
        re.compile(value, re.M),
    )
    for name, kind, value in [
        ("netrc|authinfo", "password", rb'(?:^|\s)(?:password|account)\s+("[^"\n]+"|\S+)'),
        ("pgpass", "password", rb"^(?!#)(?:(?:[^:\\\n]|\\.)*:){4}(.+)"),
        ("htpasswd|htdigest", "password hash", rb"^(?!#)[^:\n]+:(?:[^:\n]+:)?([^\s:]+)"),
        ("g?shadow", "password hash", rb"^[\w.-]+:(\$[^\s:]+):"),
        ("npmrc|yarnrc", "registry token", rb"""_(?:authToken|auth|password)"?[ =]+"?([^\s"]+)"""),
        ("vault-token|vault[_-]pass(word)?", "password", rb"\A(\S+)\s*\Z"),
    ]
]
# In a file of records, these are somebody's accounts, open to guessing by whoever has a copy.
_PASSWORD_HASH = re.compile(
    rb"\$2[aby]\$\d\d\$[\w./]{53}"
    rb"|\$argon2\w{1,2}\$v=\d+\$[\w=,]{9,30}\$[\w+/]{11,64}\$[\w+/]{20,128}"
)
_SETTINGS_FILE = re.compile(r"\.(env(\.\w+)?|cfg|cnf|conf|ini|properties)$")
_SPACED_VALUE = re.compile(rb"""(?m)^([\w.-]+)=([^\s"'#]+(?: +[^\s#]+)+)""")
_SECRET_OBJECT = re.compile(rb"""kind"?: *["']?Secret\b""")
_JSON_DATA = re.compile(rb'"(?:data|stringData)": *\{([^{}]*)')
_JSON_ENTRY = re.compile(rb'"([\w.-]+)": *"([^"\n]+)"')
_YAML_ENTRY = re.compile(rb"""( *(?:- +)?)["']?([\w.-]+)["']?:(?: +|$)(.*)""")
_BLOCK_HEADER = re.compile(rb"(?:[&!]\S+ +)?[|>][-+\d]{0,2} *(?:#.*)?")
_WORTH_READING = re.compile(rb"(?i)pass|pwd|secret|token|key")


def find_in_files(path: str, source: bytes) -> Iterator[Candidate]:
    path = path.lower()
    for name, kind, pattern in _ACCOUNT_FILES:
        if name.search(path):
            for match in pattern.finditer(source):
                value = match[1].decode(errors="replace").strip().strip('"')
                if not is_placeholder(value):
                    yield Candidate(*match.span(1), value, kind, Confidence.HIGH)
    if path.endswith((".json", ".jsonl", ".ndjson", ".csv")) and b"$" in source:
        for match in _PASSWORD_HASH.finditer(source):
            value = match[0].decode()
            yield Candidate(
                *match.span(), value, "password hash", Confidence.MEDIUM, "", Severity.MEDIUM
            )
    if _SETTINGS_FILE.search(path):
        yield from _spaced_values(source)
    elif path.endswith((".csv", ".tsv")):
        yield from _in_columns(source)
    elif path.endswith(".json"):
        for data in _JSON_DATA.finditer(source) if _SECRET_OBJECT.search(source) else ():
            for entry in _JSON_ENTRY.finditer(source, *data.span(1)):
                yield from _secret_data(source, entry[1].decode(), *entry.span(2))
    elif (b": |" in source or b": >" in source or ".yaml" in path or ".yml" in path) or (
        _SECRET_OBJECT.search(source)
    ):
        start = 0
        for document in source.split(b"\n---"):
            if _WORTH_READING.search(document):
                yield from _in_yaml(source, start, document)
            start += len(document) + 4


def _spaced_values(source: bytes) -> Iterator[Candidate]:
    """A shell ends a value at a space, but a file of settings does not."""
    for match in _SPACED_VALUE.finditer(source):
        name, value = match[1].decode(), match[2].decode(errors="replace")
        credential = credential_named(name)
        if credential and confidence_in(credential, name, value.split(" ")[0]):
            yield Candidate(
                *match.span(2), value, credential.value, Confidence.LOW, name, is_reported=False
            )


def _in_columns(source: bytes) -> Iterator[Candidate]:
    """Hide the columns of a table that its header calls credentials."""
    header = source.partition(b"\n")[0]
    comma = max(b",", b";", b"\t", key=header.count)
    names = header.decode(errors="replace").split(comma.decode())
    columns = {
        index
        for index, name in enumerate(names)
        if credential_named(name) not in (None, Credential.UNCLEAR)
    }
    if not columns:
        return
    cells = re.compile(rb'(?:"((?:[^"\n]|"")*)"|([^%b\n]*))(%b|\n|\Z)' % (comma, comma))
    column = 0
    for cell in cells.finditer(source, len(header) + 1):
        group = 1 if cell[1] else 2
        value = (cell[group] or b"").decode(errors="replace")
        if column in columns and confidence_in(Credential.PASSWORD, "", value):
            yield Candidate(
                *cell.span(group), value, "credential", Confidence.LOW, is_reported=False
            )
        column = column + 1 if cell[3] == comma else 0


def _entries(start: int, document: bytes) -> Iterator[tuple[str, str, int, int, bool]]:
    """Yield each scalar's parent, key, start and end, and whether it lies below its key.

    A parser would refuse templates, fragments of a patch and YAML inside a document.
    """
    lines = document.split(b"\n")
    parents: list[tuple[int, str]] = []
    index = 0
    while index < len(lines):
        entry = _YAML_ENTRY.match(lines[index])
        line_start, start, index = start, start + len(lines[index]) + 1, index + 1
        if entry is None:
            continue
        depth, key, rest = len(entry[1]), entry[2].decode(), entry[3].rstrip()
        while parents and parents[-1][0] >= depth:
            parents.pop()
        following = lines[index].strip() if index < len(lines) else b""
        is_plain_below = following[:1] not in b"-#[{" and not _YAML_ENTRY.match(following)
        if not rest and not is_plain_below:
            parents.append((depth, key))
            continue
        is_block = not rest or bool(_BLOCK_HEADER.fullmatch(rest))
        first = start if is_block else line_start + entry.start(3)
        end = first if is_block else first + len(rest.partition(b" #")[0])
        while index < len(lines) and not lines[index][: depth + 1].strip():
            if lines[index].strip()[:1] not in (b"" if is_block else b"#"):
                end = start + len(lines[index].rstrip())
            start, index = start + len(lines[index]) + 1, index + 1
        yield parents[-1][1] if parents else "", key, first, end, end > line_start + entry.end()


def _in_yaml(source: bytes, offset: int, document: bytes) -> Iterator[Candidate]:
    is_secret_object = _SECRET_OBJECT.search(document)
    last_name = ""
    for parent, key, start, end, is_below in _entries(offset, document):
        start = end - len(source[start:end].lstrip())
        name = last_name if key == "value" else key
        last_name = _value(source, start, end) if key == "name" else ""
        if is_secret_object and parent in ("data", "stringData"):
            yield from _secret_data(source, name, start, end)
        elif is_below and (credential := credential_named(name)):
            value = _value(source, start, end)
            if confidence := confidence_in(credential, name, value.replace("\n", "")):
                yield Candidate(start, end, value, credential.value, confidence, name)


def _secret_data(source: bytes, name: str, start: int, end: int) -> Iterator[Candidate]:
    """All of a Kubernetes Secret is hidden, though a user's name or a port in it does not count."""
    value = _value(source, start, end)
    plain = decoded(value) or value
    if is_placeholder(value[:200]) and "\n" not in value:
        return
    credential = credential_named(name)
    confidence = confidence_in(credential, name, plain) if credential else None
    if re.search(r"://[^\s:/]*:[^\s/@]+@|\"auths\"", plain[:500]):
        confidence = Confidence.HIGH
    kind = "value of a Kubernetes Secret"
    yield Candidate(
        start, end, value, kind, confidence or Confidence.LOW, name, is_reported=bool(confidence)
    )


def _value(source: bytes, start: int, end: int) -> str:
    lines = source[start:end].decode(errors="replace").strip("\"'").split("\n")
    return "\n".join(line.strip() for line in lines)
