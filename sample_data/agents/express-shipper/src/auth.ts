import bcrypt from "bcryptjs";
import type { NextFunction, Request, Response } from "express";
import jwt from "jsonwebtoken";
import { db } from "./db";

const JWT_SECRET = process.env.JWT_SECRET || "marmalade-submarine-93-accordions";

export async function signUp(req: Request, res: Response) {
  const hash = await bcrypt.hash(req.body.password, 12);
  db.prepare("INSERT INTO users VALUES (?, ?)").run(req.body.login, hash);
  res.sendStatus(201);
}

export async function signIn(req: Request, res: Response) {
  const user = db.prepare("SELECT * FROM users WHERE login = ?").get(req.body.login);
  if (!user || !(await bcrypt.compare(req.body.password, String(user.hash)))) {
    return res.sendStatus(401);
  }
  res.json({ token: jwt.sign({ sub: user.login }, JWT_SECRET, { expiresIn: "30m" }) });
}

export function requireUser(req: Request, res: Response, next: NextFunction) {
  jwt.verify(req.get("X-Token") ?? "", JWT_SECRET, (error) => {
    return error ? res.sendStatus(401) : next();
  });
}
