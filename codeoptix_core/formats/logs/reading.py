"""Tells a log's format, and reads it one event at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from types import ModuleType
from typing import Any

from codeoptix_core.formats.logs import atif, claude_code, codex, messages, openhands, swe_agent
from codeoptix_core.formats.logs import transcript as transcripts
from codeoptix_core.formats.logs.model import Log
from codeoptix_core.formats.logs.recorder import Recorder
from codeoptix_core.model.source import FileStatus, Omission, Role, SourceFile

# Plain messages come last, because the other formats hold them too.
_FORMATS = (claude_code, codex, openhands, swe_agent, atif, messages)
_TELLING_EVENTS = 200
_NAMED = 3
_LINE = re.compile(r"^.*$", re.MULTILINE)
_GAP = re.compile(r"[\s,]*")
_BROKEN = object()

Placed = tuple[str, Any]


def read_text(text: str) -> Log | None:
    """Give None if the text is no log."""
    return _read(_events(text))


def is_known(text: str) -> bool:
    return _format_of(list(islice(_events(text), _TELLING_EVENTS))) is not None


def read_events(events: Iterable[Any]) -> Log:
    placed = ((f"event {number}", event) for number, event in enumerate(events, 1))
    return _read(placed) or Log("unknown", unread=["it is in no known format"])


def as_file(path: str, log: Log) -> SourceFile:
    text = transcripts.write(log)
    unread = log.unread or ([] if log.steps else ["it holds no steps"])
    if not unread:
        return SourceFile(path, text, Role.LOG)
    more = f"; and {len(unread) - _NAMED:,} more" if len(unread) > _NAMED else ""
    reason = f"The log was not fully read: {'; '.join(unread[:_NAMED])}{more}."
    return SourceFile(
        path, text, Role.LOG, FileStatus.PARTIAL, reason, omission=Omission.UNREADABLE
    )


def _format_of(first: list[Placed]) -> ModuleType | None:
    telling = [event for _, event in first if isinstance(event, dict)]
    return next((each for each in _FORMATS if any(map(each.fits, telling))), None)


def _read(events: Iterator[Placed]) -> Log | None:
    first = list(islice(events, _TELLING_EVENTS))
    if (form := _format_of(first)) is None:
        return None
    recorder = Recorder(form.NAME)
    for place, event in chain(first, events):
        recorder.place = place
        if event is _BROKEN:
            recorder.log.unread.append(f"{place} is cut off or is not JSON")
            continue
        try:
            form.read(event, recorder)
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            recorder.log.unread.append(f"{recorder.place} is not as its format says")
    if not isinstance(recorder.log.patch, str):
        recorder.log.patch = ""
        recorder.log.unread.append("its patch is not text")
    return recorder.log


def _events(text: str) -> Iterator[Placed]:
    if text.lstrip().startswith("["):
        yield from _listed(text.strip())
    elif (whole := _parsed(text)) is not _BROKEN:
        yield "the file", whole
    else:
        for number, line in enumerate(_LINE.finditer(text), 1):
            if line[0].strip():
                yield f"line {number}", _parsed(line[0])


def _listed(text: str) -> Iterator[Placed]:
    """Read a list item by item, so that one that is cut off still gives its start."""
    decoder, position, number = json.JSONDecoder(), 1, 1
    while True:
        gap = _GAP.match(text, position)
        position = gap.end() if gap else position
        if position == len(text) - 1 and text.endswith("]"):
            return
        try:
            event, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            yield f"event {number}", _BROKEN
            return
        yield f"event {number}", event
        number += 1


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _BROKEN
