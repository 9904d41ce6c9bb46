import { DatabaseSync } from "node:sqlite";

export const db = new DatabaseSync(process.env.HELPDESK_DB ?? ":memory:");

db.exec(`
  CREATE TABLE IF NOT EXISTS users (login TEXT PRIMARY KEY, hash TEXT);
  CREATE TABLE IF NOT EXISTS tickets (id INTEGER PRIMARY KEY, title TEXT, status TEXT);
`);
