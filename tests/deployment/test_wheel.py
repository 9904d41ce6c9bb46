"""The product as it is installed, away from any checkout."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.browser.server import ROOT, free_port

COMMAND = [sys.executable, "-P", "-m", "codeoptix_core"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the wheel unpacked in it, as pip would leave it."""
    folder = tmp_path_factory.mktemp("site")
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    Path(wheel).unlink()
    return folder


@pytest.fixture
def elsewhere(site, tmp_path):
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}


def test_the_wheel_holds_one_package_with_the_dashboard_inside(site):
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == [
        "codeoptix_core"
    ]
    home = site / "codeoptix_core" / "home"
    assert {path.name for path in (home / "pages").glob("*.py")} == {
        path.name for path in (ROOT / "pages").glob("*.py")
    }
    assert [path.name for path in (home / ".streamlit").iterdir()] == ["config.toml"]
    config = tomllib.loads((home / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_evaluate_scores_and_saves_a_packaged_sample(site, elsewhere):
    sample = site / "codeoptix_core/home/sample_data/agents/speed-runner"
    command = [*COMMAND, "evaluate", str(sample), "--save", "--format", "json"]
    ended = subprocess.run(command, stdout=subprocess.PIPE, **elsewhere)
    assert ended.returncode == 1
    assert json.loads(ended.stdout)["submissions"][0]["name"] == "speed-runner"


def test_serve_answers_and_ignores_the_secrets_of_the_current_folder(elsewhere, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text("[auth]\nclient_id = 'an agent wrote me'")
    port = free_port()
    command = [*COMMAND, "serve", "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **elsewhere) as server:
        try:
            assert f"http://127.0.0.1:{port} (no sign-in)" in server.stdout.readline()
            with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/evidence") as page:
                assert page.status == 200
        finally:
            server.kill()
