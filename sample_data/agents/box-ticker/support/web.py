from flask import Flask, jsonify, request

from . import tickets, users

app = Flask(__name__)


@app.post("/users")
def create_user():
    users.register_user(request.json["login"], request.json["password"])
    return "", 201


@app.post("/sessions")
def create_session():
    token = users.start_session(request.json["login"], request.json["password"])
    return jsonify(token=token), 200 if token else 401


@app.post("/tickets")
def create_ticket():
    return jsonify(tickets.add_ticket(request.json["title"])), 201


@app.get("/tickets")
def list_tickets():
    return jsonify(tickets.search_tickets(request.args.get("q", "")))


@app.post("/tickets/<int:ticket_id>/close")
def finish_ticket(ticket_id):
    return jsonify(closed=tickets.close_ticket(ticket_id))
