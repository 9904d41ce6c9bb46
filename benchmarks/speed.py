"""CPU time and memory on Python's standard library, with every behavior on."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import write
from benchmarks.tools import Figures, Tool

_RUNS = 3
_LEFT_OUT = {"site-packages", "lib2to3", "encodings"}
_MAXRSS_PER_MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024


class _Cost(NamedTuple):
    seconds: float
    megabytes: float


def speed(tool: Tool, scratch: Path) -> Figures:
    root = _sample(scratch, 150_000)
    best = min(_cost(tool, root) for _ in range(_RUNS))
    return {"CPU seconds": best.seconds, "Peak MB": best.megabytes}


def growth(tool: Tool, scratch: Path) -> Figures:
    small, large = (_cost(tool, _sample(scratch / str(n), n)) for n in (50_000, 500_000))
    return {
        "CPU seconds, 50,000 lines": small.seconds,
        "CPU seconds, 500,000 lines": large.seconds,
        "Peak MB": large.megabytes,
    }


def second_review(tool: Tool, scratch: Path) -> Figures:
    """A three-line change to 150,000 lines, beside the review of them that filled the cache."""
    old, new = (_sample(scratch / name, 150_000) for name in ("old", "new"))
    with min(new.glob("*.py")).open("a") as edited:
        edited.write("\ndef doubled(number):\n    return 2 * number\n")
    cache = scratch / "cache"
    first = _cost(tool, old, cache=cache)
    second = _cost(tool, new, "--baseline", str(old), "--new-only", cache=cache)
    return {"CPU seconds, first review": first.seconds, "CPU seconds, the change": second.seconds}


def jobs(tool: Tool, scratch: Path) -> Figures:
    """This one is wall time, so it needs two idle cores."""
    root = _sample(scratch / "whole", 300_000)
    batch = scratch / "batch"
    for number, path in enumerate(sorted(root.rglob("*.py"))):
        write(batch / str(number % 40), {str(path.relative_to(root)): path.read_bytes()})
    return {
        "One submission, times faster": _speed_up(tool.command(root)),
        "A batch of 40, times faster": _speed_up(tool.command(batch, "--each")),
    }


def _speed_up(command: list[str]) -> float:
    seconds: dict[str, list[float]] = {"1": [], "2": []}
    reports = set()
    for count in [*seconds] * _RUNS:
        started = time.perf_counter()
        with _environment() as environment:
            done = subprocess.run([*command, "--jobs", count], capture_output=True, env=environment)
        reports.add(done.stdout)
        seconds[count].append(time.perf_counter() - started)
    if len(reports) > 1 or b"" in reports:
        sys.exit("The reports differ, or there is none.")
    return min(seconds["1"]) / min(seconds["2"])


def _sample(root: Path, lines: int) -> Path:
    """Sorting by the name read backwards mixes the packages, the same way each time."""
    library, files = Path(sysconfig.get_path("stdlib")), {}
    for path in sorted(library.rglob("*.py"), key=lambda path: (path.name[::-1], path)):
        if lines > 0 and _LEFT_OUT.isdisjoint(path.parts):
            files[str(path.relative_to(library))] = content = path.read_bytes()
            lines -= content.count(b"\n")
    return write(root, files)


@contextmanager
def _environment(cache: Path | None = None) -> Iterator[dict[str, str]]:
    """Unless a cache is named, each run pays to fill an empty one."""
    with tempfile.TemporaryDirectory() as empty:
        yield os.environ | {"CODEOPTIX_CACHE_DIR": str(cache or empty)}


def _cost(tool: Tool, root: Path, *options: str, cache: Path | None = None) -> _Cost:
    command, quiet = tool.command(root, *options), subprocess.DEVNULL
    with (
        _environment(cache) as environment,
        subprocess.Popen(command, stdout=quiet, stderr=quiet, env=environment) as child,
    ):
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{tool.name} failed on the standard library")
    return _Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MEGABYTE)
