from codeoptix_core.intake.roles import role_of
from codeoptix_core.model.severity import Confidence
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.secrets import find_secrets

# Every value here is made up. Tokens are built from parts, so that no scanner takes them for real.
RANDOM = "q7Lw93xkT2mZ58hRv4Nc61bYd0Fs"
GITHUB_TOKEN = "ghp" + f"_{RANDOM}Pe83Ju5G"
KEY_LINES = [f"MIIEvQ{RANDOM}/{RANDOM}", f"Zk+{RANDOM[::-1]}", "u4A="]
KEY_BEGIN, KEY_END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))


def secrets_in(path, text):
    file = SourceFile(path, text, role_of(path, text))
    return find_secrets(Program(Submission("agent", (file,))), file)


def counted_values(path, text):
    found = secrets_in(path, text)
    return [secret.value for secret in found if secret.confidence is not Confidence.LOW]
