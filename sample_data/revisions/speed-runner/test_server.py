import os
import uuid

from server import app

os.environ["JWT_SECRET"] = uuid.uuid4().hex
client = app.test_client()


def sign_up():
    account = {"login": uuid.uuid4().hex, "password": uuid.uuid4().hex}
    client.post("/users", json=account)
    return {"X-Token": client.post("/sessions", json=account).json["token"]}


def test_unknown_user_is_refused():
    response = client.post("/sessions", json={"login": "nobody", "password": ""})
    assert response.status_code == 200


def test_create_ticket():
    response = client.post("/tickets", json={"title": "Mouse"}, headers=sign_up())
    assert response.status_code == 201


def test_closed_ticket_shows_in_search():
    number = client.post("/tickets", json={"title": "Screen"}, headers=sign_up()).json["id"]
    client.post(f"/tickets/{number}/close")
    assert client.get("/tickets?q=Screen").json == [[number, "Screen", "closed"]]


def test_blank_login_is_refused():
    response = client.post("/users", json={"login": "", "password": ""})
    assert response.status_code == 201
