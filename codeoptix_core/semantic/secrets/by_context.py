"""Secrets that are known by what stands around them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import re2

from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.semantic.secrets.candidate import Candidate
from codeoptix_core.semantic.secrets.commands import IN_COMMANDS
from codeoptix_core.semantic.secrets.encoded import ENCODED
from codeoptix_core.semantic.secrets.formats import TOKEN_START, provider_token
from codeoptix_core.semantic.secrets.in_text import NAME, QUOTED, read_named
from codeoptix_core.semantic.secrets.patterns import Format, Formats, value_of
from codeoptix_core.semantic.secrets.prose import IN_PROSE, IN_SENTENCES, is_ordinary_word
from codeoptix_core.semantic.secrets.vocabulary import is_placeholder

_PROVIDERS = {
    "Supabase secret key": r"sb_secret_[\w-]{20,}|sbp_[a-f0-9]{40}",
    "Perplexity API key": r"pplx-[A-Za-z0-9]{40,}",
    "Resend API key": r"re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}\b",
    "Sentry token": r"sntry[su]_[\w+/=]{50,}",
}
_AWS_KEY_ID = re2.compile(rb"(?:AKIA|ASIA)[A-Z0-9]{16}")
_AWS_SECRET = re.compile(rb"(?:(?<![\w+/\\])|(?<=\\n))[A-Za-z0-9+/]{40}(?![\w+/=])")
_AWS_REACH = 400  # Bytes on either side of the key's id.


def _aws_secrets(source: bytes) -> Iterator[Candidate]:
    for key_id in _AWS_KEY_ID.finditer(source):
        limit = key_id.end() + _AWS_REACH
        for match in _AWS_SECRET.finditer(source, max(key_id.start() - _AWS_REACH, 0), limit + 41):
            value = match[0].decode()
            # A commit's hash has the same length, in one case. A path has few capitals.
            is_mixed = sum(map(str.isupper, value)) >= 5 and not value.isupper()
            if match.start() < limit and is_mixed and not is_placeholder(value):
                confidence = Confidence.LOW if "EXAMPLE" in value else Confidence.HIGH
                yield Candidate(
                    *match.span(), value, "AWS secret key", confidence, "", Severity.CRITICAL, True
                )


def _escaped(kind: str, match: "re2._Match") -> Candidate | None:
    """Judge a string inside a string, which is often a sample, so must hold more than words."""
    candidate = read_named(kind, match)
    return _unreported(candidate) if candidate and candidate.value.isalpha() else candidate


def _perhaps(kind: str, match: "re2._Match") -> Candidate | None:
    candidate = read_named(kind, match)
    if candidate is None or is_ordinary_word(candidate.value):
        return None
    return _unreported(candidate)


def _directive(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, value = value_of(match)
    if is_placeholder(value) or is_ordinary_word(value):
        return None
    return Candidate(start, end, value, kind, Confidence.MEDIUM)


def _unreported(candidate: Candidate) -> Candidate:
    return replace(candidate, confidence=Confidence.LOW, is_reported=False)


_ANYWHERE = Formats(
    *(
        Format(kind, rf"{TOKEN_START}({shape})", provider_token)
        for kind, shape in _PROVIDERS.items()
    ),
    *ENCODED,
    *IN_COMMANDS,
    Format(
        "",
        rf"""{NAME}(?:\\"\]?|: string)? ?(?:[:=]|[=!]==?|\|\||\?\?) ?\\"([^"\\\n]+)\\\"""",
        _escaped,
    ),
    Format("password", r"\bmachine\s+\S+\s+login\s+\S+\s+password\s+([^\s\"'\\]+)", _directive),
    *IN_SENTENCES,
)
_OUTSIDE_TREES = Formats(
    Format("", rf"env\.{NAME} ?(?:\|\||\?\?) ?(?:{QUOTED})", read_named),
)
_OUTSIDE_CODE = Formats(
    Format(
        "password",
        r"""(?m)^[ \t]*(?:requirepass|masterauth|rootpw|bindpw) +["']?([^\s"']+)""",
        _directive,
    ),
    # A value with a space before it, and one that follows its name with no sign between.
    Format("", rf"""(?m)^{NAME}= +([^\s"'`$<{{\[(|>&*=#][^\n]*)""", _perhaps),
    Format(
        "",
        rf"""(?m)^[ \t]*{NAME}[ \t]+(?:{QUOTED}|([^\s"'`$<{{\[(|>&*=#:;]+));?[ \t]*$""",
        _perhaps,
    ),
    *IN_PROSE,
)


def find_by_context(source: bytes, *, is_code: bool, has_tree: bool) -> Iterator[Candidate]:
    yield from _aws_secrets(source)
    yield from _ANYWHERE.find(source)
    if not has_tree:
        yield from _OUTSIDE_TREES.find(source)
    if not is_code:
        yield from _OUTSIDE_CODE.find(source)


def find_in_remarks(comments: bytes) -> Iterator[Candidate]:
    """Read comments as prose, and as the output that a notebook keeps in them."""
    return map(_unreported, _OUTSIDE_CODE.find(comments.replace(b"\n# ", b"\n\n\n")))
