"""Times a 2,000-line submission in a real browser, from the click on Score to its chart."""

import io
import shutil
import sysconfig
import time
import zipfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from codeoptix_core.deployment.home import SAMPLES

_LINES = 2_000
_PATIENCE_MS = 120_000


def _archive(name: str) -> bytes:
    """A sample agent with its manifest, plan and tests, filled out from the standard library."""
    sample = sorted((SAMPLES / "agents" / "steady-builder").rglob("*.*"))
    library = sorted(Path(sysconfig.get_path("stdlib"), "email").glob("[a-z]*.py"))
    packed, lines = io.BytesIO(), 0
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("notes.txt", name)  # So that each is a new upload.
        for path in [*sample, *library]:
            if lines < _LINES:
                archive.write(
                    path, f"{path.parent.name}/{path.name}".removeprefix("steady-builder/")
                )
                lines += path.read_bytes().count(b"\n") if path.suffix == ".py" else 0
    return packed.getvalue()


def seconds_to_chart(port: int, name: str) -> float:
    """The store must be empty, since any chart ends the wait."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(_PATIENCE_MS)
        page.goto(f"http://127.0.0.1:{port}/upload")
        file = {"name": f"{name}.zip", "mimeType": "application/zip", "buffer": _archive(name)}
        page.get_by_test_id("stFileUploaderDropzoneInput").first.set_input_files(file)
        page.get_by_role("heading", name="Found 1 submission").wait_for()
        time.sleep(3)  # A reviewer reads what was found.
        started = time.perf_counter()
        page.get_by_role("button", name="Score").click()
        page.locator(".js-plotly-plot .bartext").first.wait_for(state="attached")
        return time.perf_counter() - started
