"""The secrets that another tool's results point at, which we may not have taken for secrets."""

import json
import re
from collections.abc import Iterator

from codeoptix_core.model.finding import Finding
from codeoptix_core.model.masking import HIDDEN, Secret
from codeoptix_core.model.source import SourceFile
from codeoptix_core.reports.sarif_log import Region

_CWES = frozenset({259, 321, 798})  # A hardcoded password, key and credential.
_NOUN = r"(?:secret|passw|pwd|credential|token|key)"
_RULE = re.compile(
    rf"(hard.?coded|detected|leaked).{{0,40}}{_NOUN}|(^|\.)secrets\.|^[BS]10[5-7]\b"
    r"|(api|private|access|secret).?(key|token)(\s|$)",
    re.IGNORECASE,
)
# These give the secret itself as the snippet, where others give its line.
_SCANNER = re.compile(r"leaks|trufflehog|ggshield|gitguardian|nosey.?parker|secret", re.IGNORECASE)
_QUOTED_VALUE = re.compile(rf"""{_NOUN}\w{{0,9}}: (['"`])(.+)\1""", re.IGNORECASE | re.DOTALL)
_LITERAL = re.compile(r"""(['"`])((?:\\.|(?!\1)[^\\])*+)\1""")
_AFTER_KEY = re.compile(r"\s*(:|\]\s*=|=>)")
_NAMED = re.compile(rf"""{_NOUN}\w*['"\]]*\s*(:\s*\w+\s*)?[:=!>]+\s*\w?$""", re.IGNORECASE)
_BARE_VALUE = re.compile(r"\s*(?:export |ENV |- )?[\w.-]+\s*[:=]\s*([^\s()]+)\s*(?:#.*)?")
_REDACTED = re.compile(r"REDACTED|\*+|requires login")
_MOST_LINES = 200
_WIDEST = 5000


def is_about_a_secret(finding: Finding, rule_name: str = "") -> bool:
    return bool(
        _CWES.intersection(finding.cwe)
        or _SCANNER.search(finding.origin)
        or _RULE.search(f"{finding.rule} {rule_name}"[:_WIDEST])
    )


def secrets_of(
    finding: Finding, file: SourceFile | None, message: str = "", region: Region | None = None
) -> list[Secret]:
    """Take the value from the tool's words if they give it, or else from the marked code."""
    region = region or Region()
    first, snippet = finding.line or 1, region.snippet.text.strip()
    last = min(finding.end_line or first, first + _MOST_LINES)
    lines = file.text.split("\n", last)[first - 1 : last] if file and finding.line else []
    if _REDACTED.fullmatch(snippet):
        snippet = ""
    if quoted := _QUOTED_VALUE.search(message[:_WIDEST]):
        values = [quoted[2]]
    elif snippet and _SCANNER.search(finding.origin):
        values = [snippet]
    else:
        columns = region if len(lines) == 1 else Region()
        values = [*_values_in(lines or snippet.split("\n"), columns)]
    return [
        Secret(finding.path or "", first, last, spelling, "secret")
        for value in values
        if value.strip() and HIDDEN not in value
        for spelling in _spellings(value)
    ]


def _values_in(lines: list[str], region: Region) -> Iterator[str]:
    """Prefer the strings that are named like a secret, then any string, then a bare value."""
    start = max(0, (region.start_column or 1) - 1)
    named, others, bare = [], [], []
    for whole in lines:
        offset = max(0, start - _WIDEST // 2)
        line = whole[offset : offset + _WIDEST]
        left, right = start - offset, (region.end_column or len(whole) + 1) - 1 - offset
        for match in _LITERAL.finditer(line):
            if match.start() < right and left < match.end():
                if _NAMED.search(line[max(0, match.start() - 80) : match.start()]):
                    named.append(match[2])
                elif not _AFTER_KEY.match(line, match.end()):
                    others.append(match[2])
        if setting := _BARE_VALUE.fullmatch(line):
            bare.append(setting[1])
        elif region.end_column and re.fullmatch(r"[^\s()]{8,}", line[left:right]):
            bare.append(line[left:right])
    yield from named or others or bare


def _spellings(value: str) -> list[str]:
    """As code escapes it, which a log escapes once more, and as Go writes it in JSON."""
    escaped = json.dumps(value, ensure_ascii=False)[1:-1]
    by_go = re.sub("[<>&]", lambda match: f"\\u{ord(match[0]):04x}", escaped)
    return list(dict.fromkeys([value, escaped, by_go, value.replace("'", "\\'")]))
