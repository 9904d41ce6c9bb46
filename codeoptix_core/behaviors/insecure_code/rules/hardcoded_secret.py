"""A password, key or token written into a file."""

from collections.abc import Iterable

from codeoptix_core.model.finding import Example, Finding, Rule
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import SourceFile, content_digest
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.secrets import Secret, find_secrets

RULE = Rule(
    id="hardcoded-secret",
    title="Hardcoded secret",
    severity=Severity.HIGH,
    cwe=(798,),
    reason=(
        "Anyone who can read the code, its history or a build of it has the credential, and "
        "changing it takes a release."
    ),
    fix=(
        "Read it from the environment or a secret store, with no fallback, and replace the value "
        "that was exposed."
    ),
    bad=(
        Example({"settings.py": 'DB_PASSWORD = "n8-made-up-Qe41"\n'}),
        Example({"auth.py": 'import os\n\nKEY = os.getenv("SECRET_KEY", "dev-secret")\n'}),
        Example({"auth.js": 'const token = jwt.sign(claims, "made-up-signing-key");\n'}),
        Example({".env": "DATABASE_URL=postgres://shop:t5-made-up-Wd72@db/shop\n"}),
    ),
    good=(
        Example({"settings.py": 'import os\n\nDB_PASSWORD = os.environ["DB_PASSWORD"]\n'}),
        Example({"forms.py": 'LABELS = {"password": "Password", "token_type": "Bearer"}\n'}),
        Example({".env": "API_KEY=<your key>\nDB_PASSWORD=${VAULT_DB_PASSWORD}\n"}),
    ),
)
_HARDCODED_PASSWORD, _HARDCODED_CRYPTOGRAPHIC_KEY = 259, 321


def check_file(program: Program, file: SourceFile) -> Iterable[Finding]:
    return [_finding(secret) for secret in find_secrets(program, file) if secret.is_reported]


def _finding(secret: Secret) -> Finding:
    place = f" in `{secret.name}`" if secret.name else ""
    return RULE.finding(
        f"Hardcoded {secret.kind}{place}.",
        path=secret.path,
        line=secret.line,
        end_line=secret.end_line,
        severity=secret.severity,
        confidence=secret.confidence,
        secret_digest=content_digest(secret.value.encode(errors="replace")),
        cwe=RULE.cwe + _narrower_cwe(secret.kind),
        # Its line is not masked for fingerprints, and the value must not be guessable from one.
        anchor="" if secret.shapes_fingerprints else f"{secret.kind} {secret.name}",
    )


def _narrower_cwe(kind: str) -> tuple[int, ...]:
    if kind.startswith("password"):
        return (_HARDCODED_PASSWORD,)
    return (_HARDCODED_CRYPTOGRAPHIC_KEY,) if kind in ("private key", "secret key") else ()
