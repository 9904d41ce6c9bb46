"""Secrets that a sentence gives away, as in "log in with the password ..."."""

import re

import re2

from codeoptix_core.model.severity import Confidence
from codeoptix_core.semantic.secrets.candidate import Candidate
from codeoptix_core.semantic.secrets.patterns import Format, value_of
from codeoptix_core.semantic.secrets.vocabulary import Credential, confidence_in, looks_generated

_NOUN = r"(?i)(pass(?:word|wd|phrase|code)|\b(?:pwd?|pass)|secret|token|key|credentials)"
_VALUE = r"""(?:`([^`\n]+)`|"([^\s"]+)"|'([^\s']+)'|“([^”\n]+)”|\*\*([^\s*]+)\*\*|([^\s"'`*\\]+))"""
_VERB = r"(?: (?:for|of) (?:the )?\S+)?(?: (?:is|was|to|as|of|be|set|now|will|should|must|are))*"
_ORDINARY = re.compile(
    r"(?i)(\w+(ed|ing|tions?|ments?|ly|less)|a|an|and|are|arg|argument|as|at|auth|be|below|but|by"
    r"|can|change|check|correct|field|file|flag|flow|for|form|from|given|hash|here|if|in|input"
    r"|instead|invalid|is|it|login|manager|may|must|not|of|on|only|options?|or|parameter|pass"
    r"|passwd|passwords?|policy|prompt|pwd|recovery|reset|rules?|sent|set|should|so|strength|strong"
    r"|support|that|the|then|this|to|too|valid|value|via|was|weak|when|which|will|with|wrong"
    r"|you|your)s?[.,:)]*"
)
# What a sentence about credentials often names: algorithms, sizes, standards and pieces of code.
_TERM = re.compile(
    r"(?i)(aes|argon|base|ed|es|hs|hmac|md|oauth|pbkdf|pkcs|ps|rfc|rs|rsa|sha|utf|uuid)[-#]?v?"
    r"\d+(id|url)?([-_/+][a-z]+\d*)*$|[pvx]-?[\d.]+$"
    r"|\d+([-+.]\d*)?-?[a-z]*$(?<!\d{4})|.*[(\[{<>=/|]|[a-z_]+\d?\.\w|\W"
    r"|(pass(word)?|token|key|secret)\d$|\d+[-.]\d|[a-z]+-\d+$(?<!\d{4})"
)
_ODD = re.compile(r"\d|\w[!#$%&*@^]")


def is_ordinary_word(value: str) -> bool:
    return bool(_ORDINARY.fullmatch(value))


def _candidate(match: "re2._Match", *, may_be_a_word: bool) -> Candidate | None:
    start, end, value = value_of(match, 2)
    is_quoted = end < match.end()
    if not is_quoted:
        value = value.rstrip(".,;:)?")
        end = start + len(value.encode())
    is_password = match[1].lower() not in (b"secret", b"token", b"key")
    if not (looks_generated(value) and "." not in value):
        if len(value) < 4 or _TERM.match(value) or is_ordinary_word(value):
            return None
        if not is_password:
            is_likely = match[1].lower() != b"key" and len(value) >= 10 and _ODD.search(value)
        else:
            is_given = may_be_a_word or (is_quoted and match[1].lower() != b"pass")  # A verb too.
            is_word = is_given and re.fullmatch(r"[A-Za-z -]+", value)
            is_likely = _ODD.search(value) or (is_word and "password" not in value.lower())
        if not is_likely:
            return None
    if confidence_in(Credential.PASSWORD, "", value) is None:
        return None
    kind = "password" if is_password else "credential"
    return Candidate(start, end, value, kind, Confidence.LOW, is_reported=False)


def _odd_value(kind: str, match: "re2._Match") -> Candidate | None:
    return _candidate(match, may_be_a_word=False)


def _any_value(kind: str, match: "re2._Match") -> Candidate | None:
    return _candidate(match, may_be_a_word=True)


# With no quotes, a value must hold a digit or a sign. That spares most sentences a closer look.
_ODD_VALUE = (
    r"""(?:`([^`\n]+)`|"([^\s"]+)"|'([^\s']+)'|“([^”\n]+)”|\*\*([^\s*]+)\*\*"""
    r"""|([^\s"'`*\\]*[\d!#$%&@^][^\s"'`\\]*))"""
)
# These cannot be code, so they are looked for in every file.
IN_SENTENCES = (
    Format("", rf"{_NOUN}{_VERB} +{_ODD_VALUE}", _odd_value),
    Format(
        "",
        r"(?i)\b(?:with|using|and|use) (?:the )?(password) ([a-z-]+)"
        r"(?:[.,]?(?:\n|$)|[.,] | to | and )",
        _any_value,
    ),
    Format(
        "",
        r"(?i)\b(?:the|my|our|admin|root|default) (password) is ([a-z-]+)(?:\.?(?:\n|$)|\. )",
        _any_value,
    ),
    Format("", rf"""["'](?:export )?[A-Z_]*(PASSWORD|SECRET|TOKEN|KEY)={_ODD_VALUE}""", _odd_value),
)
# In code, what follows a colon or an equals sign is a variable.
IN_PROSE = (
    Format("", rf"{_NOUN}{_VERB}[*`]* ?(?:[:=|]|->| - |→)[*`]*? *{_ODD_VALUE}", _odd_value),
    Format("", rf"(?i)\b(password)\**:\** +{_VALUE}[ \t]*(?:\n|$)", _any_value),
    # An account and its password, as in "Log in as admin / ...".
    Format("", rf"(?i)(log ?in|sign in|credentials|@)[^\n/]*? / {_ODD_VALUE}", _odd_value),
)
