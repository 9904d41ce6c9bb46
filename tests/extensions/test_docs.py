"""The examples in these pages of the manual do what they say."""

import re
import shlex
from pathlib import Path

import pytest

from codeoptix_core.engine.config_file import read_settings
from tests.cli.running import run, write

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["configuration", "custom-behaviors", "profiles"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    commands = 0
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if name := re.match(r"# (\S+)\n", block):
            write(tmp_path, {name[1]: block})
            if re.fullmatch(r"\w+\.yaml", name[1]):
                assert read_settings(tmp_path / name[1]).behaviors
        elif language == "python":
            exec(block, {})
        elif language == "sh":
            for command, code in (line.split("# exits") for line in block.splitlines()):
                done = run(*shlex.split(command)[1:])
                assert done.code == int(code), done.out + done.err
                assert "could not run" not in done.out
                commands += 1
    assert commands
