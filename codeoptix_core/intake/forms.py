"""Reads one file that was given by itself, in whichever form it holds the work."""

import re
from dataclasses import replace
from enum import Enum, auto
from posixpath import splitext

from codeoptix_core.intake.archives import ARCHIVE_SUFFIX, read_archive
from codeoptix_core.intake.batch import Batch
from codeoptix_core.intake.entries import Entry
from codeoptix_core.intake.grouping import Grouping, group
from codeoptix_core.intake.loading import load
from codeoptix_core.intake.text import text_of
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import FileStatus, SourceFile, language_of

_PATCH_START = re.compile(
    r"\s*(\x1b\[\d*m)?(diff (--git |-\w*u)|(From|commit) [0-9a-f]{40}|--- .*\n\+\+\+ )"
)
_PREDICTION_KEY = re.compile(r'"model_patch"\s*:|"(completion|solution)"\s*:\s*("|null)')
_FENCE = re.compile(r"^\s{0,8}(```|~~~)", re.MULTILINE)
_TELLING_BYTES = MEGABYTE


class Form(Enum):
    ARCHIVE = auto()
    PATCH = auto()
    PREDICTIONS = auto()
    ANSWER = auto()
    PLAIN = auto()


def form_of(name: str, content: bytes) -> Form:
    suffix = splitext(name)[1].lower()
    if _is_archive(name, content):
        return Form.ARCHIVE
    if language_of(name):
        return Form.PLAIN
    head = text_of(content[:_TELLING_BYTES]) or ""
    if suffix in (".patch", ".diff") or _PATCH_START.match(head):
        return Form.PATCH
    # Arena's audit log repeats its match report. Other JSON lines can only be meant as answers.
    is_rows = suffix in (".jsonl", ".ndjson") and name != "audit.jsonl"
    if is_rows or (suffix == ".json" and _PREDICTION_KEY.search(head)):
        return Form.PREDICTIONS
    if suffix in (".md", ".markdown", ".txt") and _FENCE.search(head):
        return Form.ANSWER
    return Form.PLAIN


def read_form(name: str, content: bytes, grouping: Grouping) -> Batch:
    # Each form's parser is imported when it is needed, to keep the start of a command quick.
    stem = splitext(name)[0]
    match form_of(name, content):
        case Form.ARCHIVE:
            stem = ARCHIVE_SUFFIX.sub("", name) or name
            return group(stem, unpack(name, content), grouping, location=stem)
        case Form.PATCH:
            from codeoptix_core.intake.patches import read_patch

            return Batch((replace(read_patch(name, _whole_text(name, content)), name=stem),))
        case Form.PREDICTIONS:
            from codeoptix_core.intake.predictions import read_predictions

            return read_predictions(name, _whole_text(name, content))
        case Form.ANSWER:
            from codeoptix_core.intake.answers import read_answer

            return Batch((read_answer(stem, name, unpack(name, content)[0].text),))
        case Form.PLAIN:
            return group(name, unpack(name, content), Grouping.WHOLE)


def unpack(name: str, content: bytes) -> list[SourceFile]:
    """Give an archive's files, or else the file itself, which must be readable."""
    Limit.UPLOAD_MB.check(len(content) / MEGABYTE, name)
    if _is_archive(name, content):
        return read_archive(name, content)
    if name.lower().endswith(".gz"):
        raise InputError(f"{name} is compressed; unpack it first.")
    (file,) = load(name, [Entry(name, len(content), lambda: content)])
    if file.status is FileStatus.SKIPPED:
        raise InputError(f"{name} cannot be reviewed: {file.reason}.")
    return [file]


def _is_archive(name: str, content: bytes) -> bool:
    # A download from GitHub's API has no suffix.
    is_bare = not splitext(name)[1] and content.startswith((b"PK\x03\x04", b"\x1f\x8b"))
    return is_bare or bool(ARCHIVE_SUFFIX.search(name))


def _whole_text(name: str, content: bytes) -> str:
    Limit.UPLOAD_MB.check(len(content) / MEGABYTE, name)
    text = text_of(content)
    if text is None:
        raise InputError(f"{name} is not a text file.")
    return text
