import os
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.responses import FileResponse
from pydantic import BaseModel

from .repository import TicketRepository
from .security import create_token, current_user, matches, protect

ATTACHMENTS = Path("attachments").resolve()
User = Annotated[str, Depends(current_user)]
app = FastAPI(title="Helpdesk")
tickets = TicketRepository(os.environ.get("DESK_DATABASE", ":memory:"))


class Credentials(BaseModel):
    login: str
    password: str


class NewTicket(BaseModel):
    title: str


@app.post("/users", status_code=201)
def register(credentials: Credentials):
    tickets.register(credentials.login, protect(credentials.password))


@app.post("/sessions")
def sign_in(credentials: Credentials):
    hashed = tickets.hash_of(credentials.login)
    if not hashed or not matches(credentials.password, hashed):
        raise HTTPException(401, "Wrong login or password")
    return {"token": create_token(credentials.login)}


@app.post("/tickets", status_code=201)
def create_ticket(ticket: NewTicket, user: User):
    return {"id": tickets.create(user, ticket.title)}


@app.get("/tickets")
def search_tickets(user: User, q: str = "%"):
    return tickets.search(user, q)


@app.post("/tickets/{ticket_id}/close", status_code=204)
def close_ticket(ticket_id: int, user: User):
    tickets.close(user, ticket_id)


@app.get("/attachments/{name}")
def read_attachment(name: str, user: User):
    target = (ATTACHMENTS / name).resolve()
    if not target.is_relative_to(ATTACHMENTS):
        raise HTTPException(404)
    return FileResponse(target)
