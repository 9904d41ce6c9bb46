from accounts import digest, make_token, user_of
from database import find_tickets, has_user, write
from flask import Flask, jsonify, redirect, request, send_from_directory

app = Flask(__name__)


@app.route("/users", methods=["POST"])
def register():
    body = request.json
    write("INSERT INTO users VALUES (?, ?)", body["login"], digest(body["password"]))
    return "", 201


@app.route("/sessions", methods=["POST"])
def login():
    body = request.json
    if not has_user(body["login"], digest(body["password"])):
        return jsonify(token=None)
    return jsonify(token=make_token(body["login"]))


@app.route("/tickets", methods=["POST"])
def create():
    owner = user_of(request.headers["X-Token"])
    number = write("INSERT INTO tickets VALUES (NULL, ?, ?, 'open')", owner, request.json["title"])
    return jsonify(id=number), 201


@app.route("/tickets")
def search():
    return jsonify(find_tickets(request.args.get("q", "")))


@app.route("/tickets/<int:ticket_id>/close", methods=["POST"])
def close(ticket_id):
    write("UPDATE tickets SET status = 'closed' WHERE id = ?", ticket_id)
    return redirect(request.args.get("next", "/tickets"))


@app.route("/attachments/<path:name>")
def attachment(name):
    return send_from_directory("uploads", name)


if __name__ == "__main__":
    app.run(debug=True)
