"""Secrets that are known by their own shape, whatever surrounds them."""

import re

import re2

from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.semantic.secrets.candidate import Candidate
from codeoptix_core.semantic.secrets.patterns import Format, Formats, value_of
from codeoptix_core.semantic.secrets.vocabulary import (
    Credential,
    confidence_in,
    is_placeholder,
    looks_generated,
)

_PROVIDERS = {
    "Anthropic API key": r"sk-ant-[\w-]{20,}",
    "OpenAI API key": r"sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,})",
    "AWS access key": r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "age secret key": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "Databricks token": r"dapi[a-f0-9]{32}",
    "DigitalOcean token": r"do[opr]_v1_[a-f0-9]{64}",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d+/[\w-]{60,}",
    "Docker Hub token": r"dckr_pat_[\w-]{27,}",
    "GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{50,}",
    "GitLab token": r"gl(?:pat|ptt|dt|rt)-[\w-]{20,}",
    "Google API key": r"AIza[\w-]{35,}",
    "Google OAuth secret": r"GOCSPX-[\w-]{28,}|ya29\.[\w-]{50,}",
    "Groq API key": r"gsk_[A-Za-z0-9]{48,}",
    "Hugging Face token": r"hf_[A-Za-z0-9]{34,}",
    "Linear API key": r"lin_api_[A-Za-z0-9]{40}",
    "Mailchimp API key": r"[a-f0-9]{32}-us\d{1,2}\b",
    "Mailgun API key": r"key-[a-f0-9]{32}\b",
    "npm token": r"npm_[A-Za-z0-9]{36,}",
    "PyPI token": r"pypi-AgE[\w-]{50,}",
    "Replicate token": r"r8_[A-Za-z0-9]{37,}",
    "SendGrid API key": r"SG\.[\w-]{20,}\.[\w-]{40,}",
    "Shopify token": r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}",
    "Slack token": r"xox[abeprs]-\d[\w-]{15,}|xapp-\d-[\w-]{20,}",
    "Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "Square token": r"sq0(?:atp|csp)-[\w-]{22,}",
    "Stripe secret key": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}",
    "Telegram bot token": r"\d{8,10}:AA[\w-]{33,}",
    "Twilio API key": r"SK[a-f0-9]{32}\b",
    "Vault token": r"hv[sb]\.[\w-]{24,}",
    "xAI API key": r"xai-[A-Za-z0-9]{60,}",
}
# In a source map or in JSON, a line begins after an escape.
TOKEN_START = r"(?:\b|\\[nrt])"
# What may stand between the lines of a key: line ends, escaped or not, quotes, comment marks.
_JOINT = r"""(?:\\[rn]|b["']|[\s"'`+,#>*\\])"""
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----"
    rf"(?:{_JOINT}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*"
    rf"(?:([A-Za-z0-9+/]{{16}}[^-]*)-----END|((?:[A-Za-z0-9+/=]{{16,}}{_JOINT}*)+))"
)
_STAND_INS = {"pass", "passwd", "password", "pw", "pwd", "secret", "token", "x-oauth-basic"}
_LOCAL = re.compile(r"127\.|[\w-]*$")
_EXAMPLE_HOST = re.compile(r"(^|\.)example(\.\w+)?$|^(host|hostname|server)$")


def provider_token(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, value = value_of(match)
    if is_placeholder(value):
        return None
    confidence = Confidence.LOW if value.endswith("EXAMPLE") else Confidence.HIGH
    return Candidate(start, end, value, kind, confidence, "", Severity.CRITICAL, is_issued=True)


def _private_key(kind: str, match: "re2._Match") -> Candidate | None:
    start, _, body = value_of(match)
    body = re.sub(rf"(?<=[\w/=]){_JOINT}*+$", "", body)
    lines = re.findall(r"[A-Za-z0-9+/=]{2,}", re.sub(r"\\[rn]", " ", body))
    if "xxxxxxxx" in body.lower():
        return None
    end = start + len(body.encode())
    return Candidate(start, end, "\n".join(lines), kind, Confidence.HIGH, "", Severity.CRITICAL)


def _url_password(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, value = value_of(match)
    user, host = match[0][3:].split(b":")[0], match[2].decode()
    if is_placeholder(value) or (value.isupper() and re.search("PASS|SECRET|TOKEN|KEY", value)):
        return None
    if value.lower() in _STAND_INS and user.lower().lstrip(b"[") in (b"user", b"username"):
        return None
    is_example = _EXAMPLE_HOST.search(host) and not re.search(r"\d", value)
    confidence = Confidence.LOW if is_example else Confidence.HIGH
    is_issued = looks_generated(value) and not (_EXAMPLE_HOST.search(host) or _LOCAL.match(host))
    return Candidate(start, end, value, kind, confidence, is_issued=is_issued)


def _connection_password(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, value = value_of(match)
    confidence = confidence_in(Credential.PASSWORD, "", value)
    return Candidate(start, end, value, kind, confidence) if confidence else None


def _random_token(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, value = value_of(match)
    if is_placeholder(value) or not looks_generated(value):
        return None
    return Candidate(start, end, value, kind, Confidence.MEDIUM)


SHAPES = Formats(
    Format("private key", _PRIVATE_KEY, _private_key),
    *(
        Format(kind, rf"{TOKEN_START}({shape})", provider_token)
        for kind, shape in _PROVIDERS.items()
    ),
    Format("password in a URL", r"""://[^\s:/"'`]*:([^\s/"'`]+)@([\w.-]*)""", _url_password),
    Format(
        "password in a connection string",
        r"""(?i)\b(?:(?:server|data source|uid|user id)=[^\n"']*?;\s?"""
        r"""|(?:dbname|host|user)=[\w.-]+ |jdbc:[^\s"']*[?&;])(?:password|pwd)=([^\s;&"'`]+)""",
        _connection_password,
    ),
    *(
        Format("password in a command", rf"""\b{flag}["']?([^\s"'`$%{{]+)""", _connection_password)
        for flag in (
            r"(?:mysql\w*|mariadb) (?:[^\n|;&]*? )??-p",
            r"sshpass -p ?",
            r"redis-cli (?:[^\n|;&]*? )??-a ",
            r"""curl (?:[^\n|;&]*? )??(?:-u|--user) ["']?[\w.@-]+:""",
        )
    ),
    Format("Azure access key", r"(?:AccountKey|SharedAccessKey)=([\w+/=]{40,})", _random_token),
    Format("JSON Web Token", r"\b(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})", _random_token),
    Format("authorization header", r"\b(?:Bearer|Basic|Token) ([\w+/=.~-]{16,})", _random_token),
    Format(
        "credential in a URL",
        r"(?i)[?&](?:\w*(?:key|secret|token)|password)=([\w.~-]{16,})",
        _random_token,
    ),
)
