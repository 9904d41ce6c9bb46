"""Reads pasted text as what it is: code, a patch or a chat answer."""

import ast
import hashlib
import re
import warnings
from dataclasses import replace

from codeoptix_core.adapters import AgentOutput
from codeoptix_core.behaviors.snippets import as_submission
from codeoptix_core.intake import Batch, read_uploads
from codeoptix_core.intake.companions import attach
from codeoptix_core.intake.forms import Form, form_of
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.submission import Submission

DETECT = "Detect"
# Lines that only one language has. The analysed languages are told apart by parsing.
_SIGNS = {
    "Go": r"package \w+$|func (\(.*\) )?\w+[(\[].*\{",
    "Java": r"package [\w.]+;|import (static )?javax?\.|public (final )?(class|interface) ",
    "C#": r"using System\b",
    "C++": r"#include <\w+>|using namespace ",
    "C": r"#include [<\"]",
    "PHP": r"<\?php",
    "Ruby": r"require ['\"]|class \w+ < \w|def \w+[?!]?$",
    "Rust": r"(pub )?(async )?fn \w+[(<]|use \w+::",
    "Shell": r"#!.*\b(ba|z)?sh\b",
}
LANGUAGES = ("Python", "JavaScript", "TypeScript", *sorted(_SIGNS))


def read_pasted(code: str, tests: str, language: str) -> Batch:
    Limit.FILE_MB.check(len(code + tests) / MEGABYTE, "The pasted text")
    upload = "Pasted.txt", code.encode(errors="replace")
    # A docstring may hold a fenced example, which does not make the code an answer.
    if form_of(*upload) is Form.PLAIN or _is_python(code):
        batch = Batch((_snippet(code, tests, language),))
    else:
        batch = read_uploads([upload])
        if tests.strip():
            batch = attach(batch, _snippet("", tests, language).files)
    # Uploads with one name share their decisions, so unrelated text must not share a name.
    mark = hashlib.sha256((code.strip() or tests).encode(errors="replace")).hexdigest()[:6]
    named = (
        replace(one, name=f"Pasted {mark}", shares_names=one.shares_names or bool(tests.strip()))
        for one in batch.submissions
    )
    return replace(batch, submissions=tuple(named))


def _snippet(code: str, tests: str, language: str) -> Submission:
    text = code if code.strip() else tests
    if language == DETECT and not _is_python(text):
        signed = (name for name, sign in _SIGNS.items() if re.search(f"^({sign})", text, re.M))
        language = next(signed, DETECT)
    return as_submission(AgentOutput(code, tests, metadata={"language": language}), {})


def _is_python(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
