import json
import zipfile

from tests.browser.actions import visit
from tests.browser.test_upload import found, score
from tests.intake.samples import CODE, write, zipped


def test_large_files_that_can_be_read_are_sent(server, page, store, tmp_path):
    bulk = "A" * 6_000_000
    cell = {"cell_type": "code", "source": CODE, "outputs": [{"data": {"image/png": bulk}}]}
    files = {
        "plots.ipynb": json.dumps({"cells": [cell]}),
        "old.zip": zipped({"app.py": CODE, "rows.csv": bulk}, zipfile.ZIP_STORED),
        "program": bytes(6_000_000),
        "large.py": bulk,
    }
    visit(page, server.url("upload", **{"from": "Folder"}))
    page.get_by_label("Choose a folder").set_input_files(write(tmp_path / "big", files))
    found(page, "1 submission")
    (stored,) = score(page, store)
    assert {file.path for file in stored.files if file.text} == {"plots.ipynb", "old.zip/app.py"}
    assert {file.path: file.reason for file in stored.files}["program"] == "binary file"
