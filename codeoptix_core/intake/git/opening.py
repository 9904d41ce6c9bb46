"""Finds and opens a repository. Of its configuration, only the storage format is read."""

import io
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from dulwich.bundle import read_bundle
from dulwich.config import ConfigFile, StackedConfig
from dulwich.ignore import default_user_ignore_filter_path
from dulwich.object_format import get_object_format
from dulwich.objects import ObjectID, valid_hexsha

from codeoptix_core.intake import archives
from codeoptix_core.intake.entries import readable_name
from codeoptix_core.intake.git.objects import Objects, reporting_damage
from codeoptix_core.intake.git.packs import index_pack
from codeoptix_core.intake.git.repository import Repository
from codeoptix_core.intake.git.volumes import Archive, Disk, Kind, Volume, text_at
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit

_BUNDLE_MARKS = (b"# v2 git bundle\n", b"# v3 git bundle\n")
_TOP_REFS = ("HEAD", "FETCH_HEAD", "ORIG_HEAD", "MERGE_HEAD")
_CLUTTER = frozenset({"__MACOSX", ".DS_Store"})
_SYMBOLIC = b"ref: "
_LONGEST_REF_CHAIN = 5


def is_bundle(content: bytes) -> bool:
    return content.startswith(_BUNDLE_MARKS)


def open_path(path: Path) -> Repository:
    """Open what the reviewer named on the command line."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    with reporting_damage(str(path)):
        if path.is_dir():
            ignores = Path(default_user_ignore_filter_path(StackedConfig.default())).expanduser()
            return replace(open_folder(path), user_ignores=text_at(Disk(), ignores))
        name = readable_name(path.name)
        if repository := open_upload(name, text_at(Disk(), path)):
            return repository
    raise InputError(f"{path} is not a git repository, a bundle or an archive with its .git.")


def open_folder(folder: Path, fence: Path | None = None) -> Repository:
    """Open the repository that holds a folder. Nothing outside `fence` is read."""
    disk, place = Disk(fence), Path(os.path.realpath(folder))
    name = readable_name(place.parent.name if place.name == ".git" else place.name)
    with reporting_damage(str(folder)):
        for root in filter(disk.allows, (place, *place.parents)):
            if repository := open_at(name.removesuffix(".git") or name, disk, root):
                inside = place.relative_to(root).parts if repository.worktree else ()
                return replace(repository, subfolder=inside)
    raise InputError(f"{folder} is not in a git repository; compare folders with --baseline.")


def open_upload(name: str, content: bytes) -> Repository | None:
    """Open a bundle, or an archive of one repository. Anything else gives None."""
    Limit.UPLOAD_MB.check(len(content) / MEGABYTE, name)
    with reporting_damage(name):
        if is_bundle(content):
            return _open_bundle(name, content)
        if not archives.ARCHIVE_SUFFIX.search(name):
            return None
        listing = list(archives.list_archive(name, content))
        if not any(entry.path.endswith(("HEAD", ".git")) for entry in listing):
            return None
        archive = Archive(name, listing)
        tops = archive.children(Archive.ROOT).keys() - _CLUTTER
        roots = [Archive.ROOT, *(Archive.ROOT / top for top in tops if len(tops) == 1)]
        stem = archives.ARCHIVE_SUFFIX.sub("", name) or name
        return next(filter(None, (open_at(stem, archive, root) for root in roots)), None)


def open_at(name: str, volume: Volume, root: PurePath) -> Repository | None:
    """Open the checkout or bare repository whose top folder is `root`, if it is one."""
    pointer = text_at(volume, root / ".git").strip()
    if pointer.startswith(b"gitdir:"):
        git_dir = root / os.fsdecode(pointer.removeprefix(b"gitdir:").strip())
        if not text_at(volume, git_dir / "HEAD"):
            raise InputError(
                f"The .git file of {name} points to git data that is not with it; "
                "use the main checkout, or a bundle made with `git bundle create FILE --all`."
            )
        return _open(name, volume, git_dir, root)
    if text_at(volume, root / ".git" / "HEAD"):
        # Git's folder alone was never checked out. That is not a change which deletes every file.
        has_files = volume.children(root).keys() - {".git", *_CLUTTER}
        return _open(name, volume, root / ".git", root if has_files else None)
    if text_at(volume, root / "HEAD") and volume.children(root / "objects"):
        return _open(name, volume, root, None)
    return None


def _open(name: str, volume: Volume, git_dir: PurePath, worktree: PurePath | None) -> Repository:
    common = git_dir / os.fsdecode(text_at(volume, git_dir / "commondir").strip())
    config = ConfigFile.from_file(
        io.BytesIO(text_at(volume, common / "config")), expand_includes=False
    )

    def extension(key: bytes) -> str | None:
        with suppress(KeyError):
            return config.get(b"extensions", key).decode()
        return None

    if extension(b"refstorage") == "reftable":
        raise InputError(
            f"{name} keeps its branches in a reftable, which cannot be read; "
            "review a bundle made with `git bundle create FILE --all`."
        )
    object_format = get_object_format(extension(b"objectformat"))
    values = dict(_ref_values(name, volume, git_dir, common))
    head = values.get("HEAD", b"")
    return Repository(
        name,
        Objects.at(name, object_format, volume, common / "objects"),
        {ref: sha for ref in values if (sha := _followed(ref, values))},
        volume,
        branch=_ref_name(head).removeprefix("refs/heads/") if head.startswith(_SYMBOLIC) else None,
        shallow=frozenset(text_at(volume, common / "shallow").split()),
        git_dir=git_dir,
        common_dir=common,
        worktree=worktree,
    )


def _ref_values(
    name: str, volume: Volume, git_dir: PurePath, common: PurePath
) -> Iterator[tuple[str, bytes]]:
    """A loose ref comes after the packed one that it replaces."""
    for line in text_at(volume, common / "packed-refs").splitlines():
        if not line.startswith((b"#", b"^")):
            sha, _, ref = line.partition(b" ")
            yield _ref_name(ref), sha
    folders = ["refs"]
    for folder in folders:
        Limit.FILES.check(len(folders), name)
        for child, kind in volume.children(common / folder).items():
            path = f"{folder}/{child}"
            if kind is Kind.FOLDER:
                folders.append(path)
            else:
                yield _ref_name(os.fsencode(path)), text_at(volume, common / path).strip()
    for top in _TOP_REFS:
        yield top, text_at(volume, git_dir / top).partition(b"\t")[0].strip()


def _ref_name(raw: bytes) -> str:
    return raw.removeprefix(_SYMBOLIC).decode(errors="replace")


def _followed(ref: str, values: dict[str, bytes]) -> ObjectID | None:
    value = values[ref]
    for _ in range(_LONGEST_REF_CHAIN):
        if value.startswith(_SYMBOLIC):
            value = values.get(_ref_name(value), b"")
    return ObjectID(value) if valid_hexsha(value) else None


def _open_bundle(file_name: str, content: bytes) -> Repository:
    with read_bundle(io.BytesIO(content)) as bundle:
        if bundle.prerequisites or "filter" in bundle.capabilities:
            raise InputError(
                f"{file_name} holds only a part of the history; "
                "make it again with `git bundle create FILE --all` in a full clone."
            )
        object_format = get_object_format(bundle.capabilities.get("object-format"))
        refs = {_ref_name(ref): sha for ref, sha in bundle.references.items()}
    pack = index_pack(file_name, content[content.index(b"\n\n") + 2 :], object_format)
    nowhere = Archive(file_name, ())
    at_head = (ref for ref, sha in refs.items() if sha == refs.get("HEAD"))
    branch = next((ref for ref in at_head if ref.startswith("refs/heads/")), None)
    return Repository(
        file_name.removesuffix(".bundle") or file_name,
        Objects(file_name, object_format, nowhere, [], [pack]),
        refs,
        nowhere,
        branch=branch and branch.removeprefix("refs/heads/"),
    )
