"""The paths in a diff's headers, without their quotes, dates and prefixes."""

import codecs
import re
from itertools import islice
from os.path import commonprefix

from codeoptix_core.intake.text import text_of

NO_FILE = "/dev/null"
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_ESCAPE = re.compile(rb'\\([0-3][0-7]{2}|["\\abtnvfr])')
_NOTE = re.compile(r"\t| \d{4}-\d\d-\d\d \d\d:| \((?:revision \d|working copy|nonexistent)")
# `diff -N` dates a missing file at the start of 1970, in the local time zone.
_ABSENT = re.compile(
    r"\s(1970-01-01|1969-12-31) \d\d:\d\d:00|(Jan  1|Dec 31) \d\d:\d\d:00 19(70|69)"
    r"|Jan 01 00:00:00 1970|\((nonexistent|revision 0)\)"
)
_USUAL_PREFIX = re.compile(r"[abciow12]/")
_MOST_SPACES = 64


def unquoted(name: str) -> str:
    """Git quotes an unusual name, and spells its accents as octal escapes."""
    name = name.strip()
    if not re.fullmatch(_QUOTED, name):
        return name
    return text_of(_ESCAPE.sub(_unescape, name[1:-1].encode())) or ""


def _unescape(escape: re.Match[bytes]) -> bytes:
    return codecs.decode(escape[0], "unicode_escape").encode("latin-1")


def labelled(line: str) -> tuple[str, bool]:
    """Give the name on a `---` or `+++` line, and whether the line says that it is absent."""
    name = unquoted(_NOTE.split(line[4:], maxsplit=1)[0])
    return name, name == NO_FILE or bool(_ABSENT.search(line))


def split_names(both: str, separator: str = " ") -> tuple[str, str]:
    """Part two names that may hold spaces, at the place where they end most alike."""
    both = both.strip()
    places = islice(re.finditer(separator, both), _MOST_SPACES)
    pairs = [(unquoted(both[: at.start()]), unquoted(both[at.end() :])) for at in places]
    return max(pairs, key=lambda pair: len(_shared_end(*pair)), default=(both, both))


def without_prefixes(old: str, new: str, *, is_git: bool = False) -> tuple[str, str]:
    """A prefix is what the two names of one file do not share, so equal names have none."""
    if NO_FILE in (old, new):
        path = new.removeprefix("b/") if old == NO_FILE else old.removeprefix("a/")
        return path, path
    if old == new:
        return old, new
    if _USUAL_PREFIX.match(old) and _USUAL_PREFIX.match(new) and old[0] != new[0]:
        old, new = old[2:], new[2:]
        return (new, new) if old.startswith(f"{new}.") else (old, new)
    shared = _shared_end(f"/{old}", f"/{new}")
    # Git's prefixes need not be folders.
    if start := re.search("^[:_-]|/" if is_git else "/", shared):
        return shared[start.end() :], shared[start.end() :]
    # Two files were compared, such as `app.py` and `app.py.new`.
    path = (old if new.startswith(f"{old}.") else new).lstrip("/")
    return path, path


def _shared_end(first: str, second: str) -> str:
    return commonprefix([first[::-1], second[::-1]])[::-1]  # noqa: RUF071
