"""The report goes to stdout or a file, whole or not at all. Progress and warnings go to stderr."""

import errno
import io
import os
import select
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from codeoptix_core.model.errors import InputError
from codeoptix_core.reports.literal import printable

_WIPE_LINE = "\r\x1b[K"
# The file may be writable all the same: its folder is not, or it is mounted in a container.
_CANNOT_REPLACE = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS)


def emit(report: str, file: Path | None = None) -> None:
    """Write a report. Colours in it reach a terminal only."""
    text = report if report.endswith("\n") else f"{report}\n"
    try:
        if file is None:
            _to_stdout(text)
        else:
            _to_file(_encoded(text), file)
    except OSError as error:
        subject = f"{file} cannot be written" if file else "The report cannot be written to stdout"
        raise InputError(f"{subject}: {error.strerror}.") from error


def _encoded(text: str) -> bytes:
    return click.unstyle(text).encode(errors="backslashreplace")


def _to_stdout(text: str) -> None:
    if sys.stdout is None or sys.stdout.closed:
        raise OSError(errno.EBADF, "It is closed")
    if not sys.stdout.isatty():
        with suppress(io.UnsupportedOperation):  # A calling program's stream may have no file.
            descriptor = sys.stdout.fileno()
            sys.stdout.flush()
            _append(_encoded(text), descriptor)
            return
    click.echo(text, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def _to_file(content: bytes, file: Path) -> None:
    try:
        old = file.stat()
    except FileNotFoundError:
        _replace(content, file.resolve(), None)
        return
    # A name such as /dev/stdout stands for a stream, even if the shell sent that to a file.
    if not stat.S_ISREG(old.st_mode) or _names_a_stream(file):
        with file.open("ab", buffering=0) as stream:
            _append(content, stream.fileno())
    elif old.st_nlink > 1 or not os.access(file, os.W_OK):
        _overwrite(content, file)
    else:
        try:
            _replace(content, file.resolve(), old)
        except OSError as error:
            if error.errno not in _CANNOT_REPLACE:
                raise
            _overwrite(content, file)


def _names_a_stream(file: Path) -> bool:
    if file.parent.resolve().match("/proc/*/fd") or file.parent.resolve() == Path("/dev/fd"):
        return True
    return file.is_symlink() and _names_a_stream(file.parent / file.readlink())


def _replace(content: bytes, file: Path, old: os.stat_result | None) -> None:
    draft = file.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb", buffering=0) as stream:
            if old:
                draft.chmod(stat.S_IMODE(old.st_mode))
                if (new := draft.stat()).st_uid != old.st_uid or new.st_gid != old.st_gid:
                    os.chown(draft, old.st_uid, old.st_gid)
            _write(content, stream.fileno())
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        with suppress(OSError):
            draft.unlink()


def _overwrite(content: bytes, file: Path) -> None:
    """The old content fits where it was, so it can be put back even on a full disk."""
    with file.open("r+b", buffering=0) as stream:
        old = stream.readall()
        try:
            stream.seek(0)
            _write(content, stream.fileno())
        except OSError:
            stream.truncate(len(old))
            stream.seek(0)
            _write(old, stream.fileno())
            raise
        stream.truncate()


def _append(content: bytes, descriptor: int) -> None:
    before = os.fstat(descriptor)
    try:
        _write(content, descriptor)
    except OSError:
        if stat.S_ISREG(before.st_mode):
            with suppress(OSError):
                os.ftruncate(descriptor, before.st_size)
                os.lseek(descriptor, 0, os.SEEK_END)
        raise


def _write(content: bytes, descriptor: int) -> None:
    """Python's text streams can drop the rest of a write that was cut short, and say nothing."""
    rest = memoryview(content)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def warn(message: str) -> None:
    with suppress(OSError):  # With stderr full too, the exit code is all that is left.
        click.echo("\n".join(map(printable, message.split("\n"))), err=True)


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """Count on one line of a terminal, and wipe it at the end. A log gets nothing."""
    if not sys.stderr.isatty():
        yield None
        return
    try:
        yield lambda done, total: click.echo(f"\r{label} {done:,}/{total:,}", nl=False, err=True)
    finally:
        click.echo(_WIPE_LINE, nl=False, err=True)
