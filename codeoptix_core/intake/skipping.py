"""What is not the agent's own work. Nothing in a submission, such as .gitignore, adds to this."""

from collections.abc import Collection
from posixpath import basename, splitext

from codeoptix_core.model.limits import Limit
from codeoptix_core.model.source import Omission, language_of

BINARY = "binary file"
LINK = "a link, which is never followed"
METADATA = "macOS metadata"
MINIFIED = "minified or generated file"
OUTSIDE = "its path points outside the submission"
SPECIAL = "not a regular file"

# Folders that never hold an agent's work, so the browser need not send them.
NEVER_READ = {
    name: reason
    for reason, names in {
        "version control data": ".git .hg .svn",
        "installed packages": "node_modules bower_components site-packages",
        "virtual environment": ".venv .tox .nox",
        "cache": "__pycache__ .mypy_cache .pytest_cache .ruff_cache .hypothesis .ipynb_checkpoints",
        "build output": ".next .nuxt .svelte-kit .turbo htmlcov lcov-report",
        METADATA: "__MACOSX",
    }.items()
    for name in names.split()
}
_VENV_PARTS = frozenset(
    {"pyvenv.cfg", "bin", "scripts", "lib", "lib64", "include", "share", "etc", "man"}
    | {".gitignore", ".lock", ".ds_store", "cachedir.tag"}
)
_BINARY_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".mp3", ".mp4", ".mov", ".wav"}
    | {".ttf", ".otf", ".woff", ".woff2", ".pyc", ".so", ".dll", ".exe", ".class", ".wasm"}
    | {".sqlite", ".sqlite3", ".parquet", ".npy", ".pt", ".safetensors", ".docx", ".xlsx"}
)
_ARCHIVE_SUFFIXES = frozenset({".zip", ".tar", ".gz", ".tgz", ".7z", ".rar", ".whl", ".jar"})
_PLAIN_NAMES = (".", "readme", "license", "licence", "copying", "notice", "authors", "change")
_MINIFIED_ENDINGS = (".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map")
# Smaller files are quick to analyse, whatever their shape.
_MINIFIED_SIZE = 20_000
_MINIFIED_LINE_LENGTH = 500


def folder_reason(path: str, children: Collection[str]) -> str | None:
    """Say why a folder is skipped, given the names directly inside it."""
    name = basename(path)
    if name in NEVER_READ:
        return NEVER_READ[name]
    if path.count("/") >= Limit.DEPTH.maximum:
        return Limit.DEPTH.excess
    if "pyvenv.cfg" in children and _VENV_PARTS.issuperset(map(str.lower, children)):
        return "virtual environment"
    if name.endswith(".egg-info") or (name in ("build", "dist") and "__init__.py" not in children):
        return "build output"
    return None


def file_reason(path: str) -> str | None:
    """Say why a file is skipped unread."""
    name = basename(path).lower()
    suffix = splitext(name)[1]
    if is_metadata(path):
        return METADATA
    if suffix in _ARCHIVE_SUFFIXES:
        return "an archive inside the submission, which is not opened"
    if suffix in _BINARY_SUFFIXES:
        return BINARY
    return MINIFIED if name.endswith(_MINIFIED_ENDINGS) else None


def omission_of(path: str, reason: str) -> Omission | None:
    """Say what skipping a file or folder means for the verdict. None: it is plainly not code."""
    if reason in NEVER_READ.values():
        return Omission.NOT_WORK
    stem, suffix = splitext(basename(path).lower())
    if suffix == ".gz":
        return omission_of(stem, reason)
    # A name with no suffix may be a script's or a folder's.
    is_unknown = not suffix and reason != BINARY and not stem.startswith(_PLAIN_NAMES)
    may_hold_code = path.endswith("/") or is_unknown or suffix in _ARCHIVE_SUFFIXES
    return Omission.UNREADABLE if may_hold_code or language_of(path) else None


def is_metadata(path: str) -> bool:
    return path.startswith("__MACOSX/") or basename(path).startswith((".DS_Store", "._"))


def is_minified(path: str, text: str) -> bool:
    return (
        path.lower().endswith((".js", ".mjs", ".cjs", ".css"))
        and len(text) > _MINIFIED_SIZE
        and len(text) > _MINIFIED_LINE_LENGTH * (text.count("\n") + 1)
    )
