import secrets

import pytest
from support.tickets import validate_title
from support.web import app


def test_a_user_can_sign_in(monkeypatch):
    monkeypatch.setenv("SUPPORT_KEY", secrets.token_hex(32))
    client = app.test_client()
    account = {"login": "customer-1", "password": secrets.token_hex()}
    assert client.post("/sessions", json=account).status_code == 401
    client.post("/users", json=account)
    assert client.post("/sessions", json=account).status_code == 200


def test_a_new_ticket_can_be_found():
    client = app.test_client()
    ticket = client.post("/tickets", json={"title": "Keyboard is missing a key"}).json
    assert client.get("/tickets?q=Keyboard").json == [ticket]


def test_closing_answers():
    assert app.test_client().post("/tickets/1/close").json == {"closed": True}


def test_a_blank_title_is_invalid():
    with pytest.raises(ValueError, match="needs a title"):
        validate_title("")
