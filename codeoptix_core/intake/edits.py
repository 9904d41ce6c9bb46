"""The edits that chat models write in place of a diff: SEARCH/REPLACE, and `*** Begin Patch`."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from codeoptix_core.intake.diffs import FileDiff
from codeoptix_core.intake.hunks import ADDED, CONTEXT, REMOVED, Hunk, Line, unified_hunk

_SEARCH = re.compile(r"( *)(?:<{5,9}|-{5,9}) (?:SEARCH>?|ORIGINAL)\s*$")
_DIVIDER = re.compile(r" *={5,9}\s*$")
_REPLACE = re.compile(r" *(?:>{5,9}|\+{5,9}) (?:REPLACE|UPDATED)\s*$")
_BEGIN = re.compile(r"( *)\*\*\* Begin Patch\s*$")
_END = re.compile(r" *\*\*\* End Patch")
_ACTION = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): *(.+)")
_FILE_NAME = re.compile(
    r"[\s#*`]*(?:<path>|[Ff]ile: *)?[*`]*"
    r"([\w./@\[\]-]+\.\w+|[\w./-]*[A-Z]\w+file)(?:</path>)?[\s*`:]*$"
)
_NAME_WITHIN = 4  # Lines above an edit.
# Matching the halves takes quadratic time, so longer ones are taken as wholly rewritten.
_LONGEST_MATCHED = 1000
_UNFINISHED = "an edit in the answer has no end"


@dataclass(frozen=True, slots=True)
class Edit:
    """`lines` are its indexes in the answer. `path` is None if it names no file."""

    lines: range
    path: str | None
    hunk: Hunk


def starts_edit(line: str) -> bool:
    return bool(_SEARCH.match(line) or _BEGIN.match(line))


def file_named_by(line: str) -> str | None:
    named = _FILE_NAME.match(line[:300].strip())
    return named[1] if named else None


def replacements(lines: list[str], ignored: Container[int]) -> Iterator[Edit]:
    """Read the SEARCH/REPLACE blocks of Aider and Cline, each half at the answer's own lines."""
    path = None
    end = -1
    for start, line in enumerate(lines):
        if start <= end or start in ignored or not (search := _SEARCH.match(line)):
            continue
        above = reversed(lines[max(end + 1, start - _NAME_WITHIN) : start])
        path = next(filter(None, map(file_named_by, above)), path)
        end = _next(_REPLACE, lines, start, len(lines))
        divider = _next(_DIVIDER, lines, start, end)
        old, new = (
            [line.removeprefix(search[1]) for line in half]
            for half in (lines[start + 1 : divider], lines[divider + 1 : end])
        )
        fault = _UNFINISHED if end in (divider, len(lines)) else None
        hunk = Hunk(start + 1, divider + 1, _compared(old, new), fault)
        yield Edit(range(start, min(end + 1, len(lines))), path, hunk)


def _next(pattern: re.Pattern[str], lines: list[str], start: int, stop: int) -> int:
    return next((index for index in range(start, stop) if pattern.match(lines[index])), stop)


def _compared(old: list[str], new: list[str]) -> list[Line]:
    """A line in both halves only says where the edit goes, and is not the agent's work."""
    if max(len(old), len(new)) > _LONGEST_MATCHED:
        return [(REMOVED, line) for line in old] + [(ADDED, line) for line in new]
    lines: list[Line] = []
    for action, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if action != "equal":
            lines += ((REMOVED, line) for line in old[old_start:old_end])
        lines += ((CONTEXT if action == "equal" else ADDED, line) for line in new[start:end])
    return lines


def envelopes(lines: list[str], ignored: Container[int]) -> Iterator[tuple[range, list[FileDiff]]]:
    """Read each `*** Begin Patch` of OpenAI's models, with the lines that it takes up."""
    end = -1
    for start, line in enumerate(lines):
        if start <= end or start in ignored or not (begin := _BEGIN.match(line)):
            continue
        end = _next(_END, lines, start, len(lines))
        body = [line.removeprefix(begin[1]) for line in lines[start + 1 : end]]
        diffs = _envelope(body, start + 1)
        if diffs and end == len(lines):
            diffs[-1].gap = _UNFINISHED
        if diffs:
            yield range(start, min(end + 1, len(lines))), diffs


def _envelope(body: list[str], offset: int) -> list[FileDiff]:
    diffs: list[FileDiff] = []
    headers = [index for index, line in enumerate(body) if line.startswith(("*** ", "@@"))]
    for start, end in zip(headers, [*headers[1:], len(body)], strict=False):
        if action := _ACTION.match(body[start]):
            kind, path = action[1], action[2].strip().lstrip("/")
            source = diffs.pop().source if kind == "Move to" and diffs else path
            is_new, is_deleted = kind == "Add File", kind == "Delete File"
            diffs.append(FileDiff(source, path, is_new=is_new, is_deleted=is_deleted))
        lines = body[start + 1 : end]
        if diffs and any(line.startswith((ADDED, REMOVED)) for line in lines):
            diffs[-1].hunks.append(unified_hunk("@@", lines, offset + start + 1))
    return diffs
