"""A fork server imports this, so that its workers inherit what an evaluation loads on first use."""

from contextlib import suppress

from codeoptix_core.behaviors.registry import BUILT_IN
from codeoptix_core.engine.analyzer import evaluate_here
from codeoptix_core.engine.options import RunOptions
from codeoptix_core.engine.settings import Settings
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission

_FILES = (
    SourceFile("app.py", "def add(a, b):\n    return int(a) + b\n"),
    SourceFile("test_app.py", "import app\ndef test_add():\n    assert app.add(1, 2)\n", Role.TEST),
    SourceFile("app.js", "export const add = (a, b) => Number(a) + b;\n"),
)
_WORK = Submission("warm-up", _FILES, requirements=("Add `add` to `app.py`.",))

with suppress(Exception):  # A fault must not end the server. The real evaluation reports it.
    evaluate_here(_WORK, RunOptions(Settings(only=tuple(BUILT_IN)), use_cache=False))
