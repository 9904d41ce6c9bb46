"""Secrets that are known by their own shape, whatever surrounds them."""

import re
from collections.abc import Iterator

from codeoptix_core.model.masking import Secret
from codeoptix_core.model.source import SourceFile

_URL_PASSWORD = re.compile(r"://[^\s:/@]*:([^\s/@${}<>]+)@")


def find_formats(file: SourceFile) -> Iterator[Secret]:
    for match in _URL_PASSWORD.finditer(file.text):
        line = file.text.count("\n", 0, match.start()) + 1
        yield Secret(file.path, line, line, match[1], "password in a URL")
