import { Router } from "express";
import { db } from "./db";

const MAX_SEARCH_TICKETS = 50;
export const tickets = Router();

tickets.post("/", (req, res) => {
  const added = db.prepare("INSERT INTO tickets VALUES (NULL, ?, 'open')").run(req.body.title);
  res.status(201).json({ id: added.lastInsertRowid });
});

tickets.get("/", (req, res) => {
  const words = String(req.query.q ?? "");
  const found = db
    .prepare("SELECT * FROM tickets WHERE instr(title, ?) LIMIT ?")
    .all(words, MAX_SEARCH_TICKETS);
  if (found.length === 0) {
    return res.status(404).send(`<p>No ticket matches ${words}</p>`);
  }
  res.json(found);
});

tickets.post("/:ticketId/close", (req, res) => {
  db.prepare("UPDATE tickets SET status = 'closed' WHERE id = ?").run(req.params.ticketId);
  res.sendStatus(204);
});
