"""Public repositories as plain files. They are read as text, and never run or committed."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, run

FOLDER_VARIABLE = "CORPORA"


@dataclass(frozen=True)
class Repo:
    """A GitHub repository at one commit."""

    name: str
    commit: str

    @property
    def folder(self) -> Path:
        return Path(os.environ[FOLDER_VARIABLE], self.name.replace("/", "+"), "repo")

    def clone(self) -> None:
        url = f"https://github.com/{self.name}"
        run(["git", "clone", "--bare", url, str(self.folder)], check=True)

    def text(self, path: str) -> str:
        return self._git("show", f"{self.commit}:{path}").decode("utf-8-sig")

    def files(self, pattern: str = "") -> dict[str, bytes]:
        """Return the regular files whose path matches."""
        blobs = {}
        for entry in self._git("ls-tree", "-rz", self.commit).decode().split("\0")[:-1]:
            header, path = entry.split("\t", 1)
            if header.startswith("100") and re.search(pattern, path):
                blobs[path] = header.split()[2]
        stream = io.BytesIO(self._git("cat-file", "--batch", stdin="\n".join(blobs.values())))
        found = {}
        for path in blobs:
            size = stream.readline().split()[-1]
            if size != b"missing":  # A partial clone may lack its largest files.
                found[path] = stream.read(int(size) + 1)[:-1]
        return found

    @property
    def parent(self) -> "Repo":
        return Repo(self.name, f"{self.commit}^")

    def main_line(self) -> list["Repo"]:
        """This commit and its first parents, newest first."""
        commits = self._git("rev-list", "--first-parent", self.commit).decode().split()
        return [Repo(self.name, commit) for commit in commits[:-1]]

    def edited(self, pattern: str) -> list[str]:
        """The files that this commit edits, as against those that it adds or deletes."""
        options = ("--name-only", "--diff-filter=M", self.parent.commit, self.commit)
        return self._git("diff", *options, "--", pattern).decode().splitlines()

    def _git(self, *arguments: str, stdin: str = "") -> bytes:
        command = ["git", f"--git-dir={self.folder}", *arguments]
        return run(command, input=stdin.encode(), stdout=PIPE, check=True).stdout


LIBRARIES = [
    Repo("pallets/flask", "2ac89889f4"),
    Repo("pallets/click", "2c8cd3ac95"),
    Repo("psf/requests", "1f6589ec3a"),
    Repo("encode/httpx", "ae1b9f6623"),
    Repo("Python-Markdown/markdown", "bb50627dc0"),
]
LIBRARY_SOURCES = r"^(?!docs/|examples/).*\.py$"


def write(root: Path, files: Mapping[str, bytes | str]) -> Path:
    root.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root
