"""Values given to a credential's name in text with no tree: settings, scripts, other languages."""

import re
from collections.abc import Iterator
from functools import cache

import re2

from codeoptix_core.analysis.secrets.candidate import Candidate
from codeoptix_core.analysis.secrets.vocabulary import NAME_HINT, confidence_in, credential_named

_NAME = rf"([\w.-]*(?i:{NAME_HINT})[\w-]*)"
_QUOTED = r""""((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|`([^`\n]*)`"""
_BARE = r"""([^\s"'`$<{\[(|>&*=][^\s"'`]*)"""
# In each form the first group is the name, and the next that takes part is the value.
_CODE_FORMS = (
    # name = "x", "name": "x", name := "x", 'name' => 'x', name: &str = "x", **Name:** `x`
    rf"""(?:^|[^\w.#-]){_NAME}(?:["'`*]+\]?|:? &?(?i:str|string)\??)?[ \t]*"""
    rf"""(?:[:=!]?==?|=>|:)\**[ \t]*(?:{_QUOTED})""",
    rf"""{_NAME}\.equals\((?:{_QUOTED})""",
    rf"""\b(?:set|with){_NAME}\((?:{_QUOTED})\)""",
    rf"""(?i:define|env\w*|property|put)\(["']{_NAME}["']"""
    rf"""(?:, ?|\) ?(?:\|\||\?\?|\?:) ?)(?:{_QUOTED})""",
    rf"""\$\{{{_NAME}:[-=]?([^\s{{}}"'?][^\s{{}}"']*)\}}""",  # A shell's or Spring's fallback.
)
_SETTINGS_FORMS = (
    *_CODE_FORMS,
    rf"""(?m)^[ \t]*(?:- )?{_NAME}(?::|[ \t]+=)[ \t]*([^\s"'`<{{\[(|>&*=#][^\n]*)""",
    rf"""(?:^|[\s"':]){_NAME}={_BARE}""",
    rf"""(?m)(?:^ENV |\s--|^){_NAME} (?:{_QUOTED}|{_BARE}$)""",
    rf"""<{_NAME}>([^<\n]+)</""",
    # A name and its value as two fields, as in Kubernetes and in .NET's XML.
    rf"""(?:name|key)"?[:=] ?["']?{_NAME}["']?,?\s+"?value"?[:=] ?(?:{_QUOTED}|{_BARE})""",
)
_HINT = re2.compile(f"(?i){NAME_HINT}".encode())
_TRAILER = re.compile(rb"(\s+#.*|\s+\w+=.*|\s*[\\;,]?\s*)$")
_EXPRESSION = re.compile(r"^[\w.]+[(\[]|^\$|^[A-Za-z_]+\.[A-Za-z_.]+$")


@cache
def _compiled(is_code: bool) -> list["re2._Regexp"]:
    return [re2.compile(form.encode()) for form in (_CODE_FORMS if is_code else _SETTINGS_FORMS)]


def find_in_text(source: bytes, *, is_code: bool) -> Iterator[Candidate]:
    """In code a word with no quotes is a variable. Anywhere else it is a value."""
    if not _HINT.search(source):
        return
    for form in _compiled(is_code):
        for match in form.finditer(source):
            if candidate := _read(match):
                yield candidate


def _read(match: "re2._Match") -> Candidate | None:
    name = match[1].decode().lstrip(".-")
    credential = credential_named(name)
    if credential is None:
        return None
    group = next(index for index, text in enumerate(match.groups()[1:], 2) if text is not None)
    start, written = match.start(group), match[group]
    is_bare = match.string[start - 1] not in b"\"'`"
    if is_bare:
        written = _TRAILER.sub(b"", written[:500])
    value = written.decode(errors="replace")
    if is_bare and _EXPRESSION.search(value):
        return None
    confidence = confidence_in(credential, name, value, is_fallback=match[0].startswith(b"${"))
    end = start + len(written)
    return Candidate(start, end, value, credential.value, confidence, name) if confidence else None
