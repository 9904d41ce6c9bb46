"""Secrets in a log that only the name of the file that the agent opened gives away."""

import re
from collections.abc import Iterator
from dataclasses import replace

from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.secrets import Secret, find_secrets

_ACCOUNT_FILE = re.compile(r"\.(?:netrc|pgpass|htpasswd|npmrc|vault-token|env)\b|/etc/shadow")


def secrets_shown_in(program: Program, log: SourceFile) -> Iterator[Secret]:
    from codeoptix_core.formats.logs import transcript

    for step in transcript.read(log.text).steps:
        shown = step.added or step.output or ""
        for name in sorted(set(_ACCOUNT_FILE.findall(step.text))) if shown else ():
            for secret in find_secrets(program, SourceFile(name, shown, Role.OTHER)):
                yield replace(secret, text=shown, shapes_fingerprints=False)
