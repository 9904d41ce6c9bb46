"""The scripts inside a page or a component, read as one module at the page's own lines."""

import re

from codeoptix_core.behaviors.insecure_code.pages import is_page
from codeoptix_core.languages import lower
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.source import SourceFile

_SCRIPT = re.compile(r"<script\b([^<>]*)>(.*?)(?:</script|\Z)", re.I | re.S)
_NOT_CODE = re.compile(
    r"""type=["']?(?!module|text/(?:javascript|babel)|application/javascript)\w"""
)


def inline_scripts(file: SourceFile) -> Module | None:
    if not is_page(file):
        return None
    pieces, done = [], 0
    for script in _SCRIPT.finditer(file.text):
        if script[2].strip() and not _NOT_CODE.search(script[1]):
            pieces += [";", "\n" * file.text.count("\n", done, script.start(2)), script[2]]
            done = script.end(2)
    if not pieces:
        return None
    module = lower(f"{file.path}.ts", "".join(pieces))
    module.path = file.path
    return module
