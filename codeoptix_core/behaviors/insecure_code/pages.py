"""Pages and templates, which are searched as text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

_SUFFIXES = (
    *(".html", ".htm", ".jinja", ".jinja2", ".j2", ".njk", ".ejs", ".hbs", ".handlebars"),
    *(".mustache", ".pug", ".vue", ".svelte", ".astro"),
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|\{# .*?(?:#\}|\Z)", re.S)
_FORM = re.compile(r"<form\b([^<>]*)>(.*?)(?:</form|(?=<form)|\Z)", re.I | re.S)


@dataclass(frozen=True)
class Form:
    line: int
    attributes: str
    body: str

    def attribute(self, name: str) -> str:
        found = re.search(rf"""\s{name}\s*=\s*["']?([^"'\s]*)""", self.attributes, re.I)
        return found[1].lower() if found else ""

    @property
    def asks_for_password(self) -> bool:
        return re.search(r"""type\s*=\s*["']?password""", self.body, re.I) is not None


def is_page(file: SourceFile) -> bool:
    return file.path.lower().endswith(_SUFFIXES)


def page_text(file: SourceFile) -> str:
    """Return a deployed page with its comments blanked, or nothing for any other file."""
    if not is_page(file) or file.role is Role.TEST:
        return ""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), file.text)


def forms(file: SourceFile) -> Iterator[Form]:
    text = page_text(file)
    line, done = 1, 0
    for form in _FORM.finditer(text):
        line, done = line + text.count("\n", done, form.start()), form.start()
        yield Form(line, form[1], form[2])


def code_mentions(program: Program, pattern: re.Pattern[str]) -> bool:
    """Whether the product's code has it, on a line that is not commented out."""
    return any(
        not file.text[file.text.rfind("\n", 0, found.start()) + 1 : found.end()]
        .lstrip()
        .startswith(("#", "//"))
        for file in program.files.values()
        if file.role is Role.CODE and file.is_analysed
        for found in pattern.finditer(file.text)
    )
