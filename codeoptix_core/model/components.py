"""The scripts inside a page or a component, with everything else blanked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from codeoptix_core.model.programming_languages import COMPONENT_LANGUAGES, language_of

_FRONT_MATTER = re.compile(rb"\s*(?:<!--.*?-->\s*)?---(.*?)(?:^[ \t]*---[ \t]*$|\Z)", re.S | re.M)
_OPENING = re.compile(
    rb"""<!--|<script(?=[\s>])((?:"[^"]{0,1000}"|'[^']{0,1000}'|=>|[^<>"']){0,1000}+)>""", re.I
)
_CLOSING = re.compile(rb"</script|\Z", re.I)
_NOT_CODE = re.compile(
    rb"""(?<![\w-])type=["']?(?!module|ts|(?:text|application)/(?:javascript|typescript|babel))\w"""
)
_WITH_ELEMENTS = re.compile(rb"""lang=["']?[jt]sx|text/babel""")
_SCRIPT_TAG = re.compile(r"<script\b|\A\s*---$", re.I | re.M)
_HUNK_OF_MARKUP = re.compile(r"^\s*(?:</?[a-zA-Z]|[\w-]+: [^;\n]*;$)", re.M)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


@dataclass(frozen=True, slots=True)
class Scripts:
    code: bytes  # As long as the file, so that every offset holds for both.
    has_elements: bool  # Whether the code may hold JSX.


def blanked(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def has_markup(path: str, text: str, is_fragment: bool) -> bool:
    """Whether a file is a component. A patch may show a part of its script without the tags."""
    if language_of(path) not in COMPONENT_LANGUAGES:
        return False
    return not is_fragment or bool(_SCRIPT_TAG.search(text) or _HUNK_OF_MARKUP.search(text))


def without_markup(path: str, text: str, is_fragment: bool) -> str:
    """Return a file's code, with each line in its place."""
    if not has_markup(path, text, is_fragment):
        return text
    return scripts_in(path, text.encode(errors="replace")).code.decode().replace("\r;", "  ")


def scripts_in(path: str, source: bytes) -> Scripts:
    has_front_matter = language_of(path) == "Astro"
    pieces, done, has_elements = [], 0, False
    for start, end, attributes in _scripts(source, has_front_matter):
        gap = blanked(source[done:start])
        # This ends the script before, even in a comment, and starts no new line.
        pieces += [b"\r;" + gap[2:] if done and gap[:2] == b"  " else gap, source[start:end]]
        has_elements |= bool(_WITH_ELEMENTS.search(attributes))
        done = end
    return Scripts(b"".join([*pieces, blanked(source[done:])]), has_elements)


def _scripts(source: bytes, has_front_matter: bool) -> Iterator[tuple[int, int, bytes]]:
    offset, last_comment_end = 0, source.rfind(b"-->")
    if has_front_matter and (front := _FRONT_MATTER.match(source)):
        yield *front.span(1), b""
        offset = front.end()
    while tag := _OPENING.search(source, offset):
        offset = tag.end()
        if tag[1] is None:
            # A comment that follows other text on its line may be inside an attribute.
            is_alone = not source[max(0, tag.start() - 80) : tag.start()].split(b"\n")[-1].strip()
            if is_alone and offset <= last_comment_end:
                offset = source.find(b"-->", offset - 2)
        elif not tag[1].endswith(b"/") and (closing := _CLOSING.search(source, offset)):
            if not _NOT_CODE.search(tag[1]):
                yield offset, closing.start(), tag[1]
            offset = closing.end()
