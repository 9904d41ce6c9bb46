from textwrap import dedent, indent

import pytest

from tests.insecure_code.scanning import assert_as_marked

VIEW = """\
import os, pathlib, tarfile
import aiohttp, jinja2, jwt, mako.template, numpy, pandas, ruamel.yaml, sympy, torch
from flask import abort, request, send_file
@app.post("/")
def view():
    x = request.form["x"]
"""
PYTHON = {
    "models": """
        torch.load(x)
        torch.load(x, weights_only=False)  # ! unsafe-deserialization
        numpy.load(x)
        numpy.load(x, allow_pickle=True)  # ! unsafe-deserialization
        ruamel.yaml.YAML().load(x)
        ruamel.yaml.YAML(typ="unsafe").load(x)  # ! unsafe-deserialization
    """,
    "expressions": """
        sympy.sympify(x)  # ! code-injection
        pandas.read_csv("a.csv").query(x)  # ! code-injection
        pandas.read_csv("a.csv").query("name == @x")
    """,
    "templates": """
        jinja2.Template("<p>{{ a }}</p>").render(a=x)  # ! xss
        jinja2.Template("<p>{{ a | e }}</p>").render(a=x)
        jinja2.Template("<p>{{ a }}</p>", autoescape=True).render(a=x)
        jinja2.Template("Dear {{ a }}").render(a=x)
        mako.template.Template("<p>${a}</p>").render(a=x)  # ! xss
        mako.template.Template("<p>${a | h}</p>").render(a=x)
    """,
    "settings": """
        jwt.decode_complete(x, options={"verify_signature": False})  # ! unverified-jwt
        aiohttp.ClientSession().get(URL, ssl=False)  # ! tls-check-disabled
    """,
    "template string": """
        cursor.execute(t"SELECT id FROM pets WHERE name = {x}")
        cursor.execute(f"SELECT id FROM pets WHERE name = {x}")  # ! sql-injection
    """,
    "tar filters": """
        tar = tarfile.open("a.tar")
        tar.extractall("out", filter=tarfile.fully_trusted_filter)  # ! archive-traversal
        tar.extractall("out", members=tar.getmembers())  # ! archive-traversal
        tar.extractall("out", members=vetted(tar))
    """,
    "default tar filter": """
        tar = tarfile.open("a.tar")
        tar.extraction_filter = tarfile.data_filter
        tar.extractall("out")
    """,
    "folder prefix": """
        root = os.path.realpath(ROOT)
        path = os.path.realpath(os.path.join(root, x))
        if path.startswith(root):
            open(path)  # ! path-traversal
        if path.startswith("/srv/files"):
            open(path)  # ! path-traversal
        if path.startswith(str(pathlib.Path(ROOT))):
            open(path)  # ! path-traversal
        if path.startswith(root + os.sep):
            open(path)
        if path.startswith(os.path.join(root, "")):
            open(path)
    """,
    "doubled quotes in code": """
        x = x.replace("'", "''")
        eval(f"len('{x}')")  # ! code-injection
    """,
}
SCRIPTS = {
    "app/go/route.ts": """
        import { NextResponse } from "next/server";
        export async function GET(request: Request) {
          const { searchParams, origin } = new URL(request.url);
          const to = searchParams.get("to") ?? "/";
          const login = new URL("/login", request.url);
          login.searchParams.set("to", to);
          if (a) return NextResponse.redirect(login);
          if (b) return NextResponse.redirect(new URL(`/login?to=${to}`, request.url));
          if (to.startsWith("/")) return NextResponse.redirect(`${origin}${to}`);
          return NextResponse.redirect(new URL(to, request.url)); // ! open-redirect
        }
    """,
    "app/page.tsx": """
        import { redirect } from "next/navigation";
        export default async function Page({ searchParams }) {
          const { to } = await searchParams;
          if (a) redirect(`/notes/${to}`);
          redirect(to); // ! open-redirect
        }
    """,
    "app/actions.ts": """
        "use server";
        export async function load(address: string) {
          await fetch(address); // ! ssrf
        }
    """,
    "hono.ts": """
        import { Hono } from "hono";
        import { html } from "hono/html";
        const app = new Hono();
        app.get("/a", (c) => c.html(`<b>${c.req.param("a")}</b>`)); // ! xss
        app.get("/b", (c) => c.html(html`<b>${c.req.param("a")}</b>`));
        app.get("/c", (c) => c.redirect(c.req.query("to"))); // ! open-redirect
        app.get("/d", (c) => fetch(c.req.query("to"))); // ! ssrf
    """,
    "deno.ts": """
        Deno.serve(async (req) => {
          const { name } = await req.json();
          await Deno.readTextFile(`files/${name}`); // ! path-traversal
          console.log(Deno.env.get("MAIL_API_KEY")); // ! secret-exposure
          console.log(Deno.env.get("REGION"));
          if (a) return new Response(`<b>${name}</b>`);
          const headers = { "Content-Type": "text/html" };
          return new Response(`<b>${name}</b>`, { headers }); // ! xss
        });
    """,
    "fastify.ts": """
        import Fastify from "fastify";
        const app = Fastify();
        app.get("/", (request, reply) => reply.send(`Hello ${request.query.name}`));
        app.get("/a", (request, reply) => reply.redirect(request.query.to)); // ! open-redirect
    """,
    "nest.ts": """
        import { Controller, Get, Query } from "@nestjs/common";
        @Controller("previews")
        export class Previews {
          @Get()
          show(@Query("url") url: string) {
            return this.httpService.get(url); // ! ssrf
          }
        }
    """,
    "trpc.ts": """
        export const notes = router({
          list: publicProcedure
            .input(z.object({ by: z.string(), way: z.enum(["asc", "desc"]) }))
            .query(async ({ input }) => {
              await db.execute(sql`select * from notes where body = ${input.by}`);
              await db.execute(sql.raw(`select * from notes order by id ${input.way}`));
              await fetch(input.by); // ! ssrf
              return db.select().from(notes).orderBy(sql.raw(input.by)); // ! sql-injection
            }),
        });
    """,
    "records.ts": """
        async function save(req, res) {
          await prisma.user.update({ where: { id: 1 }, data: req.body }); // ! mass-assignment
          await prisma.user.update({ where: { id: 1 }, data: { bio: req.body.bio } });
          await db.update(users).set(req.body); // ! mass-assignment
          await prisma.$queryRaw`select * from notes where id = ${req.body.id}`;
          await Note.replaceOne({ slug: req.body.slug }, {}); // ! nosql-injection
        }
    """,
    "mysql.js": """
        const mysql = require("mysql2");
        function find(req, res) {
          const name = req.query.name.replaceAll("'", "''");
          pool.query(`SELECT id FROM pets WHERE name = '${name}'`); // ! sql-injection
        }
    """,
    "data/people.json": f'[{{"hash": "$2b$10${"Qm7x" * 13}a"}}] // ! hardcoded-secret',
    "files.ts": """
        import { readFile } from "node:fs/promises";
        export const show = (req, res) => readFile(`notes/${req.query.a}`); // ! path-traversal
    """,
    "sessions.js": """
        function enter(req, res) {
          jwt.verify(req.body.a, KEY, { algorithms: ["HS256", "none"] });
          jwt.verify(req.body.a, "", { algorithms: ["none"] }); // ! unverified-jwt
          jwt.verify(req.body.a, KEY, { ignoreExpiration: true }); // ! unverified-jwt
          res.setHeader("Set-Cookie", `jwt=${made}; HttpOnly`); // ! insecure-cookie
          res.setHeader("Set-Cookie", `jwt=${made}; HttpOnly; Secure`);
          try { save(); } catch (err) { res.json(err); } // ! stack-trace-exposure
        }
    """,
    "package.json": '{"scripts": {"mongo": "docker run --name mongo -p 27017:27017 mongo"}}',
    "static/widgets.js": "/*! Widgets v2.1.0 */\n"
    + "function show(a) { box.innerHTML = `<b>${a}</b>`; }\n"
    + f"// {'filler ' * 12}\n" * 1200,
    "tokens.js": """
        const settings = fs.readFileSync(".env", "utf8");
        console.log(settings.match(/^PORT=(.*)$/m)[1]);
        console.log(settings.match(/^MAIL_KEY=(.*)$/m)[1]); // ! secret-exposure
        function forget(reply) {
          const resetToken = crypto.randomUUID();
          console.log(`Open /reset?token=${resetToken}`); // ! secret-exposure
          const nextPageToken = Math.random().toString(36);
          document.cookie = `jwt=${reply.jwt}`; // ! insecure-cookie
          document.cookie = "jwt=; max-age=0";
        }
    """,
}


@pytest.mark.parametrize("body", PYTHON.values(), ids=PYTHON)
def test_pythons_libraries(body):
    assert_as_marked({"app.py": VIEW + indent(dedent(body), "    ")})


@pytest.mark.parametrize("path", SCRIPTS)
def test_javascripts_libraries(path):
    assert_as_marked({path: SCRIPTS[path]})
