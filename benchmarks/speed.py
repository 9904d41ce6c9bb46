"""CPU time and memory on Python's standard library, with every behavior on."""

import os
import subprocess
import sys
import sysconfig
import time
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
        reports.add(subprocess.run([*command, "--jobs", count], capture_output=True).stdout)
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


def _cost(tool: Tool, root: Path) -> _Cost:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(tool.command(root), stdout=quiet, stderr=quiet) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{tool.name} failed on the standard library")
    return _Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MEGABYTE)
