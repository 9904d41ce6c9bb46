import re
import runpy
import shlex
from pathlib import Path

import pytest

from tests.cli.running import run

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def without_code(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$|`[^`\n]+`", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code(page))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    broken = [
        (target.name, anchor)
        for target, anchor in targets
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_rule_reference_is_current():
    writer = runpy.run_path(str(ROOT / "docs/write_rules.py"))
    assert writer["PAGE"].read_text(encoding="utf-8") == writer["reference"](), "Run `make docs`."


def test_the_readmes_program_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], {})
    assert "command-injection" in capsys.readouterr().out


@pytest.mark.parametrize(("command", "code"), re.findall(r"review (.+?) +# exits (\d)", README))
def test_the_readmes_commands_run(command, code, tmp_path, monkeypatch):
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)
    assert run(*shlex.split(command)).code == int(code)
