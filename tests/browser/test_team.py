"""A team's whole review, with PostgreSQL, a sign-in provider and a Dask cluster together."""

import json

import pytest
from playwright.sync_api import expect

from codeoptix_core.store import open_store, summaries, triage
from tests.browser.actions import marked_line, press, score_upload, visit
from tests.browser.server import Server
from tests.browser.signing_in import guarded, sign_in
from tests.intake.samples import manifest, zipped
from tests.store.conftest import postgres_url  # noqa: F401

PASSWORD = "tr0ub4dor-9x"
BATCH = {
    "careless/agent.yaml": manifest("careless"),
    "careless/app.py": f'DB_PASSWORD = "{PASSWORD}"\n',
    "careful/agent.yaml": manifest("careful"),
    "careful/app.py": "def double(number):\n    return 2 * number\n",
}


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed", reason="Needs the 'dask' extra.")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as running:
        yield running


@pytest.fixture
def server(browser, provider, cluster, postgres_url, tmp_path):  # noqa: F811
    server = Server(tmp_path, postgres_url)
    server.environment["CODEOPTIX_SCHEDULER"] = cluster.scheduler_address
    with guarded(server, provider):
        yield server
    open_store(postgres_url).close()


def test_two_reviewers_take_a_batch_from_upload_to_approval(server, cluster, new_page):
    ana, ben = new_page(), new_page()
    sign_in(ana, server, "ana@example.com")
    score_upload(ana, server, "batch.zip", zipped(BATCH))
    store = open_store(server.database_url)
    ids = {each.agent: each.id for each in summaries.page(store)}
    assert ids.keys() == {"careful", "careless"}
    assert cluster.scheduler.n_tasks > 0

    link = server.url("evidence", submission=ids["careless"], rule="hardcoded-secret")
    sign_in(ben, server, "ben@example.com", link)
    expect(marked_line(ben)).to_contain_text("DB_PASSWORD")
    assert PASSWORD not in marked_line(ben).inner_text()
    ben.get_by_placeholder("Add a note").fill("It was rotated.")
    press(ben, "Accept risk")
    expect(ben.locator(".st-key-triage")).to_contain_text("ben@example.com")

    visit(ana, server.url("submission", submission=ids["careless"]))
    press(ana, "Approve")
    expect(ana.locator(".st-key-decision")).to_contain_text("ana@example.com")
    (approval,) = triage.approval_history(store, ids["careless"])
    assert (approval.state, approval.reviewer) == ("approved", "ana@example.com")

    visit(ben, server.url("submission", submission=ids["careless"]))
    press(ben, "Download")
    with ben.expect_download() as started:
        press(ben, "JSON")
    report = started.value.path().read_text("utf-8")
    assert [each["name"] for each in json.loads(report)["submissions"]] == ["careless"]
    assert all(words in report for words in ("It was rotated.", "ben@example", "ana@example"))
    assert PASSWORD not in report
