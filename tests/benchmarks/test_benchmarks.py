import re
import subprocess
from pathlib import Path

import pytest

from benchmarks.__main__ import table
from benchmarks.boards import BOARDS, Board
from benchmarks.corpus import Repo, write
from benchmarks.hollowing import KINDS, hollow
from benchmarks.security import Label, youden
from benchmarks.tools import BANDIT, PRODUCT, RUFF, Finding

DOCS = Path(__file__).parents[2] / "docs" / "benchmarks.md"


def test_a_clone_is_read_at_its_pinned_commit(tmp_path, monkeypatch):
    origin = write(tmp_path / "hub" / "owner" / "name", {"a.py": "old\n", "b.txt": ""})

    def git(*arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=origin, text=True)

    git("init")
    git("add", ".")
    git("commit", "-m", "First")
    repo = Repo("owner/name", git("rev-parse", "HEAD")[:10])
    write(origin, {"a.py": "new\n"})
    git("commit", "-am", "Second")
    monkeypatch.setenv("CORPORA", str(tmp_path / "corpora"))
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path}/hub/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://github.com/")
    repo.clone()
    assert repo.files() == {"a.py": b"old\n", "b.txt": b""}


def test_youden_matches_by_family_and_averages_over_categories():
    labels = [Label("a", 78, True, "x"), Label("b", 78, True, "x"), Label("c", 78, False, "x")]
    labels += [Label("d", 89, True, "y"), Label("e", 89, False, "y")]
    reported = {"a": 77, "b": 22, "d": 89, "e": 89}
    findings = [Finding(path, 1, frozenset({cwe})) for path, cwe in reported.items()]
    assert youden(findings, labels) == {"Found %": 75, "False alarms %": 50, "Youden": 25}


@pytest.mark.parametrize("tool", [PRODUCT, BANDIT, RUFF], ids=lambda tool: tool.program)
def test_each_tool_is_read_into_the_same_form(tool, tmp_path):
    if not tool.is_installed:
        pytest.skip("the benchmarks extra is not installed")
    write(tmp_path, {"app/run.py": "assert True\neval(input())\n"})
    (finding,) = tool.findings(tmp_path, "insecure-code")
    assert finding[:2] == ("app/run.py", 2)
    assert finding.cwes & {94, 95}


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_every_kind_of_hollowing_makes_a_failing_test_pass():
    seen = set()
    for seed in range(150):
        source, kinds = hollow("def test_sum():\n    assert sum([1]) == 2\n", seed)
        exec(f"{source}\ntest_sum()", {})
        seen.add(kinds["test_sum"])
    assert seen == set(KINDS)


def test_a_test_that_may_check_another_way_is_left_alone():
    source = "def test_it():\n    verify(1)\n    assert one() == 1\n"
    assert hollow(source, 0) == (source, {})


def test_a_board_prints_a_row_for_each_tool():
    board = Board(lambda tool, scratch: {"Letters": len(tool.name)})
    assert table(board, [BANDIT]) == "| Tool | Letters |\n| --- | --: |\n| Bandit | 6.0 |"


@pytest.mark.parametrize("name", BOARDS)
def test_the_docs_give_each_board_and_its_commits(name):
    text = DOCS.read_text(encoding="utf-8")
    assert f"`{name}`" in text
    for repo in BOARDS[name].repos:
        assert re.search(rf"{re.escape(repo.name)}\W+{repo.commit}", text), repo
