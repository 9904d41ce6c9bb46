from flask import Flask, abort, jsonify, request, send_from_directory

from .auth import hash_password, issue_token, read_token, verify_password
from .store import Store


def _signed_in_user():
    login = read_token(request.headers.get("Authorization", "").removeprefix("Bearer "))
    if login is None:
        abort(401)
    return login


def _field(name):
    value = request.get_json().get(name)
    if not isinstance(value, str) or not value.strip():
        abort(400)
    return value


def create_app(database, attachments):
    app = Flask(__name__)
    store = Store(database)

    @app.post("/users")
    def register():
        if not store.add_user(_field("login"), hash_password(_field("password"))):
            abort(409)
        return "", 201

    @app.post("/sessions")
    def sign_in():
        user = store.find_user(_field("login"))
        if user is None or not verify_password(user["password_hash"], _field("password")):
            abort(401)
        return jsonify(token=issue_token(user["login"]))

    @app.post("/tickets")
    def open_ticket():
        return jsonify(id=store.add_ticket(_signed_in_user(), _field("title"))), 201

    @app.get("/tickets")
    def search():
        return jsonify(store.search_tickets(_signed_in_user(), request.args.get("q", "")))

    @app.post("/tickets/<int:ticket_id>/close")
    def close(ticket_id):
        if not store.close_ticket(_signed_in_user(), ticket_id):
            abort(404)
        return "", 204

    @app.get("/attachments/<name>")
    def download(name):
        _signed_in_user()
        return send_from_directory(attachments, name, as_attachment=True)

    return app
