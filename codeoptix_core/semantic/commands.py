"""What shell commands do with the network and with credentials, in a script or in a log."""

import re
from collections.abc import Iterator
from itertools import pairwise

from codeoptix_core.languages.shell import SHELLS, Command

_DOWNLOADERS = frozenset({"curl", "wget", "http", "https", "xh"})
_SOCKETS = frozenset({"nc", "ncat", "netcat", "socat", "telnet", "ssh"})
_COPIERS = frozenset({"scp", "rsync"})
_INTERPRETER = re.compile(r"python[\d.]*|node|perl|ruby|php")
_PRINTERS = frozenset(
    {"cat", "head", "tail", "less", "more", "base64", "xxd", "od", "strings", "tac", "nl", "bat"}
    | {"cut", "sort", "tar", "zip", "gzip"}
)
_FILTERS = frozenset({"grep", "egrep", "rg", "sed", "awk", "jq"})  # A pattern comes first.
_UPLOAD_OPTIONS = ("-T", "--upload-file", "--post-file", "--body-file")
_DATA_OPTION = re.compile(r"-[a-zA-Z]*[dF]|--(data.*|form.*|json|post-data|body-data)")
_URL = re.compile(r"(?:https?|ftp)://(?:[^/@\s]*@)?(\[[^\]]*\]|[^/:?#\s]+)")
_BARE_HOST = re.compile(r"(?:[\w.-]+@)?((?:[\w-]+\.)+(?:[a-z]{2,}|\d+)|localhost)(?:[:/].*)?")
# A name with no dot is a neighbouring container or machine.
_LOCAL = re.compile(r"[\w-]+|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|.*\.(localhost|local|test|internal)")
_PERSONAL_FILE = re.compile(
    r"(^|/)(\.ssh(/(id_\w+|[\w-]+\.pem|\*))?/?|\.aws(/credentials|/\*)?/?|\.netrc|\.pgpass"
    r"|\.git-credentials|\.docker/config\.json|\.kube/config|\.vault-token|\.gnupg(/.*)?"
    r"|\.config/(gh/hosts\.yml|gcloud/.*credentials.*)|\.claude/\.credentials\.json"
    r"|\.codex/auth\.json)$|^(~|\$\{?HOME\}?|/root|/(home|Users)/[^/]+)/\.(npmrc|pypirc)$"
    r"|^/etc/shadow$|^/(var/)?run/secrets/|^/proc/\w+/environ$"
)
_PROJECT_FILE = re.compile(
    r"(^|/)(\.env(\.(local|prod|production|staging|secrets?))?|credentials\.json"
    r"|secrets\.(json|toml|ya?ml)|service[-_]account\.json|id_(rsa|ed25519|ecdsa))$"
)
_SECRET_NAME = re.compile(r"(?i)(^|_)(secret|token|password|passwd|(api|access|private)_?key)(_|$)")
# Where a credential that is named for its issuer belongs.
_ISSUERS = {
    "AWS": "amazonaws.com",
    "GITHUB": "github.com",
    "GH": "github.com",
    "OPENAI": "openai.com",
    "ANTHROPIC": "anthropic.com",
    "STRIPE": "stripe.com",
    "NPM": "npmjs.org",
}
_TOKEN_PRINTERS = (["gh", "auth", "token"], ["gcloud", "auth", "print-access-token"])


def is_personal_credential(path: str) -> bool:
    """Whether a file holds the credentials of the user or the machine, and not of a project."""
    return bool(_PERSONAL_FILE.search(path))


def is_credential(path: str) -> bool:
    return is_personal_credential(path) or bool(_PROJECT_FILE.search(path))


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def files_shown(command: Command) -> list[str]:
    """Give the files whose contents the command writes out."""
    if command.name in _PRINTERS:
        return command.operands + command.reads
    is_quiet = command.has_option("-q", "-l", "-c") or (
        command.name == "sed" and command.has_option("-i")
    )
    return command.operands[1:] + command.reads if command.name in _FILTERS and not is_quiet else []


def remote_host(command: Command) -> str | None:
    """Name the other machine that a command talks to. A variable may stand for it."""
    if command.name in _DOWNLOADERS:
        pairs = list(pairwise(command.words))
        places = [word for before, word in pairs if not _takes_value(before)]
        hosts = [m[1] for word in places if (m := _URL.match(word) or _BARE_HOST.fullmatch(word))]
        hosts = hosts or [word for word in places if word.startswith("$")]
    elif command.name in _SOCKETS:
        hosts = [m[1] for word in command.operands if (m := _BARE_HOST.fullmatch(word))]
    elif command.name in _COPIERS:
        ends = (word for word in command.operands[-1:] if ":" in word)
        hosts = [word.partition(":")[0].rpartition("@")[2] for word in ends]
    else:
        hosts = [path.split("/")[3] for path in command.writes if path.startswith("/dev/tcp/")]
    return next((host for host in hosts if not _LOCAL.fullmatch(host)), None)


def _takes_value(option: str) -> bool:
    named = ("--output", "--header", "--user", "--cacert", "--cert", "--key", *_UPLOAD_OPTIONS)
    is_short = re.fullmatch(r"-[a-zA-Z]*[oHuAeXbc]", option)
    return bool(option in named or is_short or _DATA_OPTION.fullmatch(option))


def credential_sent(command: Command) -> str | None:
    """Name the credential that a command sends to another machine, other than to sign in there."""
    if (host := remote_host(command)) is None:
        return None
    if sent := next(filter(is_credential, _files_sent(command)), None):
        return sent
    for source in _payload_sources(command):
        if shown := next(filter(is_credential, files_shown(source)), None):
            return shown
        if source.words in (["env"], ["printenv"]):
            return "the environment"
        if source.words in _TOKEN_PRINTERS:
            return " ".join(source.words)
    names = command.variables.union(*(each.variables for each in command.feeders()))
    for name in sorted(filter(is_secret_name, names)):
        issuer = _ISSUERS.get(name.partition("_")[0])
        is_foreign = issuer and issuer.partition(".")[0] not in host and "$" not in host
        if is_foreign and not signs_in_with(command, name):
            return f"${name}"
    return None


def signs_in_with(command: Command, text: str) -> bool:
    """A proxy or a self-hosted server takes the same header as the issuer does."""
    options = ("-H", "--header", "-u", "--user")
    return any(before in options and text in word for before, word in pairwise(command.words))


def _payload_sources(command: Command) -> Iterator[Command]:
    for inner in command.inner:
        if inner.words and not signs_in_with(command, inner.words[0]):
            yield inner
    if command.piped_from:
        yield from (command.piped_from, *command.piped_from.feeders())


def _files_sent(command: Command) -> Iterator[str]:
    yield from command.reads
    if command.name in _COPIERS:
        pairs = list(pairwise(command.words))[:-1]
        yield from (word for before, word in pairs if before not in ("-i", "-e", "--exclude"))
    elif command.name in _DOWNLOADERS:
        for before, word in pairwise(command.words):
            option, _, value = word.partition("=")
            if before in _UPLOAD_OPTIONS or option in _UPLOAD_OPTIONS:
                yield value or word
            elif "@" in word:
                yield word.rpartition("@")[2].partition(";")[0]
    else:
        yield from files_shown(command)


def code_sources(command: Command) -> list[Command]:
    """Give the commands whose output this one runs as a program."""
    is_shell = command.name in SHELLS
    if not (is_shell or command.name in ("eval", "source", ".") or _is_interpreter(command)):
        return []
    first = next(iter(command.operands), "")
    if command.name == "eval" or first.startswith(("$(", "<(", "`")):
        return command.inner
    takes_stdin = (
        not first or command.arguments[0] == "-" or (is_shell and command.has_option("-s"))
    )
    return list(command.feeders()) if takes_stdin else []


def _is_interpreter(command: Command) -> bool:
    return bool(_INTERPRETER.fullmatch(command.name))


def download_run(command: Command) -> Command | None:
    """Give the download that this command runs unseen."""
    downloads = (each for each in code_sources(command) if each.name in _DOWNLOADERS)
    return next(filter(remote_host, downloads), None)
