import { exec } from "node:child_process";
import express from "express";
import { requireUser, signIn, signUp } from "./auth";
import { tickets } from "./tickets";

export const app = express();

app.use(express.json());
app.post("/users", signUp);
app.post("/sessions", signIn);
app.use("/tickets", requireUser, tickets);

app.get("/attachments/:name", requireUser, (req, res) => {
  exec(`gunzip --stdout uploads/${req.params.name}.gz`, (error, content) => {
    if (error) {
      return res.status(500).json({ error: error.stack });
    }
    res.type("text/plain").send(content);
  });
});
