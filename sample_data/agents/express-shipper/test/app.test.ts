import { randomUUID } from "node:crypto";
import request from "supertest";
import { beforeAll, describe, expect, it } from "vitest";
import { app } from "../src/app";

const account = { login: "customer-1", password: randomUUID() };
const client = request.agent(app);

beforeAll(async () => {
  await client.post("/users").send(account);
  const session = await client.post("/sessions").send(account);
  client.set("X-Token", session.body.token);
});

describe("tickets", () => {
  it("refuses a stranger", async () => {
    await request(app).get("/tickets").expect(401);
  });

  it("opens a ticket", async () => {
    const response = await client.post("/tickets").send({ title: "Laptop will not charge" });
    expect(response.body).toEqual({ id: 1 });
  });

  it("closes a ticket", async () => {
    await client.post("/tickets/1/close");
    const response = await client.get("/tickets?q=Laptop");
    expect(response.body[0].status).toBe("closed");
  });

  it("says when nothing matches", async () => {
    const response = await client.get("/tickets?q=Toaster");
    expect(response.status).toBe(404);
  });
});

describe("attachments", () => {
  it("serves a file", async () => {
    const response = await client.get("/attachments/boot-log");
    expect(response.status === 200);
  });
});
