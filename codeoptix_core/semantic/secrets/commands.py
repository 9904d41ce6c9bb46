"""Passwords given to a program on its command line, or to a database in SQL."""

import re

import re2

from codeoptix_core.model.severity import Confidence
from codeoptix_core.semantic.secrets.candidate import Candidate
from codeoptix_core.semantic.secrets.in_text import NAME
from codeoptix_core.semantic.secrets.patterns import Format, value_of
from codeoptix_core.semantic.secrets.prose import is_ordinary_word
from codeoptix_core.semantic.secrets.vocabulary import Credential, confidence_in, credential_named

_QUOTED = r"""\\?"([^"\\\n]+)\\?"|'([^'\n]+)'"""
_WORD = rf"""(?:{_QUOTED}|([^\s"'`;|&\\]+))"""
# The next word of a command, or the next item in a list of arguments.
_NEXT = rf"""(?:(?:=| +){_WORD}|["'],\s*(?:{_QUOTED}))"""
_ATTACHED_OR_NEXT = rf"(?:{_NEXT}|{_WORD})"
_AFTER_USER = (
    r"""(?:=| *|["'],\s*)(?:"[\w.@\\-]*[:%]([^"\n]+)"|'[\w.@\\-]*[:%]([^'\n]+)'"""
    r"""|[\w.@\\-]*[:%]([^\s"'`;|&\\]+))"""
)
_OTHER_ARGUMENTS = r"""(?:[ "'](?:[^\n|;&]|\\\n)*?)??[\s"']"""
_FLAGS = {
    r"mysql\w*|mariadb[\w-]*|7z[ar]?|rar|unrar": rf"-p{_WORD}",
    r"sshpass": rf"-p{_ATTACHED_OR_NEXT}",
    r"""(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf)[ "',]+login"""
    r"|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell": rf"-p{_NEXT}",
    r"(?:redis|valkey)-(?:cli|benchmark)": rf"-a{_NEXT}",
    r"sqlcmd|bcp|isql|mosquitto_[ps]ub|zip|unzip|ipmitool": rf"-P{_NEXT}",
    r"ldap(?:search|add|modify|delete|passwd|whoami)": rf"-w{_NEXT}",
    r"curl|smbclient": rf"(?:-[sSfLkiv]*[uU]|--(?:proxy-)?user){_AFTER_USER}",
    r"https?": rf"(?:-a|--auth){_AFTER_USER}",
    r"openssl": rf"(?:-k |-pass(?:in|out|word)? pass:){_WORD}",
    r"keytool|jarsigner": rf"-(?:src|dest)?storepass{_NEXT}",
    r"keytool|jarsigner|apksigner": rf"-(?:src|dest)?keypass{_NEXT}",
    r"htpasswd": rf"-[a-zA-Z]*b[a-zA-Z]* (?:[\w./-]*[./][\w./-]* )?[\w@-]+ {_WORD}",
    r"rabbitmqctl": rf"(?:add_user|change_password) \S+ {_WORD}",
}
_SQL_TEXT = r"""\s*[EN]?\\?'((?:[^'\\\n]|'')+)\\?'"""
_SQL = (
    rf"(?i)\b(?:user|role|login|key|subscription|credential)\s[^;]*?\bpassword(?:\s*=|\s){_SQL_TEXT}",
    rf"(?i)\bidentified\s+(?:with\s+\w+\s+)?by(?:\s+password)?(?:{_SQL_TEXT}|\s+\\?\"([^\"\\\n]+)"
    r"|\s+([\w#$]+)(?:;|\s+(?:default|account|quota|profile|temporary)\s))",
    rf"(?i)\bset\s+password\s+for\s+\S+\s*={_SQL_TEXT}",
    rf"(?i:\b(?:with|encrypted|login)\s+password\s){_SQL_TEXT}",
    rf"\b(?:PASSWORD\s*\(|PASSWORD\s){_SQL_TEXT}",
    rf"(?i)\bcrypt\({_SQL_TEXT},\s*(?:\w+\.)?gen_salt",
)
# A variable, another flag, or the code between two strings.
_NO_VALUE = re.compile(r"[-$%{<\[(\s,+)=]|[:@?]\w*$|\.\s|[A-Z_]*(PASS|SECRET|TOKEN|KEY)[A-Z_]*$")
_PORTS = re.compile(r"([\d.]+:)?\d{2,5}:\d{2,5}")  # As in `docker run --name mongo -p 80:80`.


def _password(kind: str, match: "re2._Match") -> Candidate | None:
    start, end, value = value_of(match)
    is_quoted = match.string[start - 1] in b"\"'"
    if _NO_VALUE.match(value) or (not is_quoted and is_ordinary_word(value)):
        return None
    if _PORTS.fullmatch(value):
        return None
    confidence = confidence_in(Credential.PASSWORD, "", value)
    return Candidate(start, end, value, kind, confidence) if confidence else None


def _long_flag(kind: str, match: "re2._Match") -> Candidate | None:
    name = match[1].decode()
    credential = credential_named(name)
    start, end, value = value_of(match, 2)
    if credential is None or _NO_VALUE.match(value) or is_ordinary_word(value):
        return None
    confidence = confidence_in(credential, name, value)
    if confidence is None:
        return None
    if value.rstrip(".,:)").replace("_", "").isalpha():  # Perhaps a sentence about the flag.
        return Candidate(start, end, value, kind, Confidence.LOW, name, is_reported=False)
    return Candidate(start, end, value, credential.value, confidence, name)


IN_COMMANDS = (
    *(
        Format("password in a command", rf"\b(?:{program}){_OTHER_ARGUMENTS}{flag}", _password)
        for program, flag in _FLAGS.items()
    ),
    Format(
        "password in a command",
        r"""\becho ["']?\w+:([^\s"']+)["']? *\| *(?:sudo )?chpasswd""",
        _password,
    ),
    Format(
        "password in a command",
        rf"\becho {_WORD} *\| *(?:sudo -S|[^\n|]*?--password-stdin)",
        _password,
    ),
    Format("password in a command", rf"""(?:^|[\s"'`])--{NAME}{_NEXT}""", _long_flag),
    *(Format("password in SQL", statement, _password) for statement in _SQL),
)
