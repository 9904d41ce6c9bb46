"""Agents' logs: given by themselves, beside the work, or found inside it."""

import re
from dataclasses import replace
from posixpath import basename, splitext
from typing import TYPE_CHECKING

from codeoptix_core.intake.text import parse_json, text_of
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import TEST_FOLDERS, Role, SourceFile
from codeoptix_core.model.submission import Submission

if TYPE_CHECKING:
    from codeoptix_core.formats.logs.model import Log

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".traj")
_HEAD = 65_536
_MARK = re.compile(
    r'"(?:role|trajectory|history|record_type|leafUuid|parentUuid|sessionId|session_id|tool_name'
    r'|llm_message|observation|action|instructions)"\s*:|"(?:ATIF-|session_meta"|thread\.started")'
)
_EXAMPLES = TEST_FOLDERS | {"fixtures", "testdata", "examples", "samples", "docs"}
_NAMED_AS_LOG = re.compile(r"(?<![a-z])(logs?|traces?|traj|trajector(y|ies)|transcripts?)(?![a-z])")


def may_be_log(path: str, head: str) -> bool:
    """A quick look, so that ordinary JSON is never parsed."""
    suffix = splitext(path)[1].lower()
    return suffix == ".traj" or (suffix in _SUFFIXES and bool(_MARK.search(head, 0, _HEAD)))


def is_log(content: bytes) -> bool:
    """Whether a file that was given by itself is one."""
    from codeoptix_core.formats.logs.reading import is_known

    return len(content) <= Limit.UPLOAD_MB.maximum * MEGABYTE and is_known(text_of(content) or "")


def found_log(path: str, text: str) -> SourceFile | None:
    """Read a file inside the work. A project's test data and prompts are not its agent's log."""
    if not may_be_log(path, text) or not _EXAMPLES.isdisjoint(path.lower().split("/")[:-1]):
        return None
    from codeoptix_core.formats.logs import messages, reading
    from codeoptix_core.formats.logs.model import Log

    log = reading.read_text(text)
    if log is None and (path.lower().endswith(".traj") or '"ATIF-v' in text[:100]):
        log = Log("unknown", unread=["it is cut off or is not JSON"])
    if log is None:
        return None
    is_prompt = not (log.tool_calls and _NAMED_AS_LOG.search(path.lower()))
    return None if log.format == messages.NAME and is_prompt else reading.as_file(path, log)


def log_file(name: str, content: bytes) -> SourceFile:
    from codeoptix_core.formats.logs.reading import as_file

    return as_file(basename(name), given_log(name, content))


def with_log(submission: Submission, log: SourceFile) -> Submission:
    """A log that is already among the files is not added twice."""
    if any(file.role is Role.LOG and file.text == log.text for file in submission.files):
        return submission
    taken = {file.path for file in submission.files}
    while log.path in taken:
        log = replace(log, path=f"../{log.path}")
    return replace(submission, files=(*submission.files, log))


def given_log(name: str, content: bytes) -> "Log":
    from codeoptix_core.formats.logs.reading import read_text

    Limit.UPLOAD_MB.check(len(content) / MEGABYTE, name)
    text = text_of(content) or ""
    if log := read_text(text):
        return log
    if text.lstrip().startswith(("{\n", "[")) or text.strip().count("\n") == 0 < len(text):
        parse_json(text, name)
    raise InputError(
        f"{name} is no log from Claude Code, Codex, OpenHands or SWE-agent, nor ATIF, nor a list "
        "of messages."
    )
