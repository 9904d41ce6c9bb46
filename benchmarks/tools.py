"""The product and its peers, each run through its command line and read into the same form."""

import json
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

Figures = dict[str, float]

# Ruff gives no CWE, and Bandit's is often broader than a label's: 20 for XML, 78 for eval.
# Both number their rules alike, so both are credited with these.
_RULES_BY_CWE = {
    22: "202 310",
    78: "404 601 602 603 604 605 606 607 609",
    79: "308 701 702 703 704",
    89: "608 610 611",
    94: "102 201 307 612",
    215: "201",
    259: "105 106 107",
    295: "323 501 507",
    319: "312 321 401 402",
    327: "303 304 305 324 413 502 503 504 505",
    330: "311",
    377: "108 306",
    400: "113",
    502: "301 302 403 506 614",
    605: "104",
    611: "313 314 315 316 317 318 319 320 405 406 407 408 409 410",
    732: "103",
}


class Finding(NamedTuple):
    path: str
    line: int
    cwes: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Tool:
    name: str
    program: str
    arguments: str
    read: Callable[[Any], Iterator[Finding]]

    @property
    def is_installed(self) -> bool:
        return bool(shutil.which(self.program, path=sysconfig.get_path("scripts")))

    def command(self, root: Path, *options: str) -> list[str]:
        program = Path(sysconfig.get_path("scripts"), self.program)
        return [str(program), *self.arguments.split(), *options, str(root)]

    def report(self, root: Path, *options: str) -> Any:
        done = subprocess.run(self.command(root, *options), capture_output=True, cwd=root)
        if not done.stdout:
            sys.exit(f"{self.name} exited {done.returncode}: {done.stderr.decode()[-300:]}")
        return json.loads(done.stdout)

    def findings(self, root: Path, behavior: str) -> list[Finding]:
        """Return what counts, with paths from `root`. A peer has only the one behavior."""
        report = self.report(root, *(("--behavior", behavior) if self is PRODUCT else ()))
        return [
            each._replace(path=(root / each.path).resolve().relative_to(root.resolve()).as_posix())
            for each in self.read(report)
        ]


def only_result(report: Any) -> Any:
    (submission,) = report["submissions"]
    (result,) = submission["results"]
    if result["status"] == "error":
        sys.exit(f"{result['behavior_name']} ended in an error on {submission['name']}")
    return result


def _read_product(report: Any) -> Iterator[Finding]:
    for each in only_result(report)["findings"]:
        if each["confidence"] != "low":
            yield Finding(each["path"] or "", each["line"] or 0, frozenset(each["cwe"]))


def _cwes_of(rule: str) -> frozenset[int]:
    return frozenset(cwe for cwe, rules in _RULES_BY_CWE.items() if rule[1:] in rules.split())


def _read_bandit(report: Any) -> Iterator[Finding]:
    for each in report["results"]:
        cwes = _cwes_of(each["test_id"]) | {each["issue_cwe"].get("id", 0)}
        yield Finding(each["filename"], each["line_number"], cwes)


def _read_ruff(report: Any) -> Iterator[Finding]:
    for each in report:
        if each["code"].startswith("S"):  # It reports syntax errors too.
            yield Finding(each["filename"], each["location"]["row"], _cwes_of(each["code"]))


def _read_falsegreen(confidences: tuple[str, ...], report: Any) -> Iterator[Finding]:
    return (
        Finding(each["file"], each["line"]) for each in report if each["confidence"] in confidences
    )


PRODUCT = Tool(
    "CodeOptiX Review", "codeoptix-review", "evaluate --jobs 1 --format json", _read_product
)
# Rule 101 flags every `assert`, which would bury both peers in any project with tests.
BANDIT = Tool("Bandit", "bandit", "-q -r --ignore-nosec --skip B101 -f json", _read_bandit)
RUFF = Tool(
    "Ruff S",
    "ruff",
    "check --isolated --no-cache --ignore-noqa --select S --ignore S101 --output-format json",
    _read_ruff,
)
FALSEGREEN = Tool("falsegreen", "falsegreen", "--json", partial(_read_falsegreen, ("high", "low")))
FALSEGREEN_HIGH = Tool(
    "falsegreen, high confidence", "falsegreen", "--json", partial(_read_falsegreen, ("high",))
)
