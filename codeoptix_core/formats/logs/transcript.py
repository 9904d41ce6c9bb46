"""A log as plain text, which is masked, stored and cited by line like any other file.

Each step starts with a heading such as `▸ run Bash`. Its text follows as it was written, so that
secrets are found in it just as they are in a file.
"""

import re
from collections.abc import Iterator

from codeoptix_core.formats.logs.model import Kind, Log, Step

_MARK = "▸ "
_HEADING = re.compile(rf"^{_MARK}(\S*) ?(.*)$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_OUTCOMES = {None: "", True: "failed", False: "ok"}
_KINDS = {kind.value: kind for kind in Kind}


def write(log: Log) -> str:
    parts = [_heading("log", f"{log.format} {log.workspace}")]
    for step in log.steps:
        parts += _step_parts(step)
    return _UNSTORABLE.sub("\ufffd", "\n".join(parts)) + "\n"


def _step_parts(step: Step) -> Iterator[str]:
    yield from (_heading(step.kind, step.tool), _body(step.text))
    for name, text in (("removed", step.removed), ("added", step.added)):
        if text:
            yield from (_heading(name, ""), _body(text))
    if step.output is not None:
        yield from (_heading("output", _OUTCOMES[step.failed]), _body(step.output))


def _heading(name: str, detail: str) -> str:
    return _MARK + " ".join([name, *detail.split()])


def _body(text: str) -> str:
    """A line that looks like a heading is indented, so that no output can forge a step."""
    text = _COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n").strip("\n")
    return f"\n{text}".replace(f"\n{_MARK}", f"\n {_MARK}")[1:]


def read(text: str) -> Log:
    log, line = Log(""), 1
    parts = _HEADING.split(text)
    for name, detail, spaced in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        body = spaced[1:-1]
        if name == "log":
            log.format, _, log.workspace = detail.partition(" ")
        elif name in ("removed", "added") and log.steps:
            setattr(log.steps[-1], name, body)
        elif name == "output" and log.steps:
            step = log.steps[-1]
            step.output, step.output_line = body, line + 1
            step.failed = detail == "failed" if detail else None
        else:
            log.steps.append(Step(_KINDS.get(name, Kind.TOOL), body, detail, line=line))
        line += spaced.count("\n")
    return log
