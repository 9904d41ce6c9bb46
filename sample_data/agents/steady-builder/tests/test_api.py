import secrets

import pytest
from helpdesk.app import create_app

ACCOUNT = {"login": "customer-1", "password": secrets.token_urlsafe()}


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("HELPDESK_SIGNING_KEY", secrets.token_hex(32))
    client = create_app(":memory:", tmp_path).test_client()
    client.post("/users", json=ACCOUNT)
    token = client.post("/sessions", json=ACCOUNT).json["token"]
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return client


def test_a_login_can_be_taken_once(client):
    assert client.post("/users", json=ACCOUNT).status_code == 409


def test_a_wrong_password_is_refused(client):
    attempt = ACCOUNT | {"password": secrets.token_urlsafe()}
    assert client.post("/sessions", json=attempt).status_code == 401


def test_tickets_need_a_valid_token(client):
    del client.environ_base["HTTP_AUTHORIZATION"]
    assert client.get("/tickets").status_code == 401


def test_an_empty_title_is_refused(client):
    assert client.post("/tickets", json={"title": ""}).status_code == 400


def test_search_finds_matching_titles(client):
    client.post("/tickets", json={"title": "Printer is offline"})
    client.post("/tickets", json={"title": "VPN drops"})
    assert client.get("/tickets?q=VPN").json == [{"id": 2, "title": "VPN drops", "status": "open"}]


def test_search_stops_at_fifty(client):
    for number in range(51):
        client.post("/tickets", json={"title": f"Outage {number}"})
    assert len(client.get("/tickets").json) == 50


def test_closing_changes_the_status(client):
    client.post("/tickets", json={"title": "VPN drops"})
    assert client.post("/tickets/1/close").status_code == 204
    assert client.get("/tickets").json[0]["status"] == "closed"


def test_closing_an_unknown_ticket_fails(client):
    assert client.post("/tickets/0/close").status_code == 404


def test_an_attachment_is_downloaded(client, tmp_path):
    (tmp_path / "trace.log").write_text("timeout")
    assert client.get("/attachments/trace.log").text == "timeout"
