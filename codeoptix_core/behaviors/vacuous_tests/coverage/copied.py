"""Code that a tool wrote or copied into the project, which its author need not test."""

import re
from collections.abc import Iterable
from posixpath import dirname

from codeoptix_core.semantic.program import Program

_HEAD = 500
_GENERATED = re.compile(
    r"^\W*(@generated\b|.{0,80}\bgenerated\b.{0,120}\bdo not (edit|modify))", re.I | re.M
)
# shadcn/ui copies components into the folder that `components.json` names.
_KIT_SETTINGS = "components.json"
_KIT_FOLDER = re.compile(r'"ui"\s*:\s*"[^\w"]*([\w/.-]+?)/?"')
_USUAL_KIT_FOLDER = "components/ui"
_KIT_HOOK = re.compile(r"(^|/)hooks/use-(toast|mobile)\.\w+$")
_KIT_IMPORT = re.compile(r"""["'](@radix-ui/|radix-ui|class-variance-authority)""")


def copied_files(program: Program, paths: Iterable[str]) -> set[str]:
    texts = {path: program.files[path].text for path in paths}
    found = {path for path, text in texts.items() if _GENERATED.search(text[:_HEAD])}
    for root, folder in _kits(program, texts):
        found.update(
            path
            for path in texts
            if path.startswith(root) and (f"/{folder}/" in f"/{path}" or _KIT_HOOK.search(path))
        )
    return found


def _kits(program: Program, texts: dict[str, str]) -> set[tuple[str, str]]:
    """Return the root of each project that has a kit, and the kit's folder within it."""
    kits = set()
    for path, file in program.files.items():
        if f"/{path}".endswith(f"/{_KIT_SETTINGS}") and "shadcn" in file.text:
            named = _KIT_FOLDER.search(file.text)
            kits.add((path.removesuffix(_KIT_SETTINGS), named[1] if named else _USUAL_KIT_FOLDER))
    for path, text in texts.items():
        folder = dirname(path)
        if folder.endswith(_USUAL_KIT_FOLDER) and _KIT_IMPORT.search(text):
            kits.add((folder.removesuffix(_USUAL_KIT_FOLDER), _USUAL_KIT_FOLDER))
    return kits
