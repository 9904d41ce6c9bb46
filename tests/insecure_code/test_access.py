import json

import pytest

from tests.cli.running import run
from tests.insecure_code.scanning import assert_as_marked, counted, result_for

NEXT = {
    "app/api/pets/[id]/route.ts": """
        export async function GET(request, { params }) {
          const session = await auth();
          if (!session) return new Response(null, { status: 401 });
          return prisma.pet.findFirst({ where: { id: params.id, ownerId: session.user.id } });
        }
        export async function DELETE(request, { params }) { // ! missing-authentication
          await prisma.pet.delete({ where: { id: params.id } });
        }
    """
}
MARKED = {
    "next": NEXT,
    "next middleware guards only the paths that it lists": {
        "middleware.ts": """
            export async function middleware(request) {
              const token = await getToken({ req: request });
              if (request.nextUrl.pathname.startsWith("/api/shop") && !token) return deny();
            }
            export const config = { matcher: ["/api/:path*"] };
        """,
        "app/api/shop/route.ts": "export const DELETE = () => prisma.shelf.deleteMany();",
        "app/api/stock/route.ts": """
            export const DELETE = () => prisma.stock.deleteMany(); // ! missing-authentication
        """,
    },
    "server actions with drizzle": {
        "app/actions.ts": """
            "use server";
            export async function rename(id, name) {
              const session = await auth();
              if (!session) throw new Error("no");
              await db.update(pets).set({ name })
                .where(and(eq(pets.id, id), eq(pets.ownerId, session.user.id)));
            }
            export async function erase(id) {
              const session = await auth();
              if (!session) throw new Error("no");
              await db.delete(pets).where(eq(pets.id, id)); // ! missing-ownership-check
            }
        """
    },
    "trpc": {
        "router.ts": """
            export const pets = router({
              mine: protectedProcedure.query(({ ctx }) =>
                ctx.db.pet.findMany({ where: { ownerId: ctx.session.user.id } })),
              erase: publicProcedure.mutation(({ ctx, input }) => // ! missing-authentication
                ctx.db.pet.delete({ where: { id: input.id } })),
            });
        """
    },
    "hono": {
        "app.ts": """
            const app = new Hono();
            app.use("/own/*", jwt({ secret }));
            app.delete("/own/toys", (c) => db.toy.deleteMany());
            app.delete("/toys/:id", (c) => // ! missing-authentication
              db.toy.delete({ where: { id: c.req.param("id") } }));
        """
    },
    "fastify": {
        "app.js": """
            const app = fastify();
            app.route({ method: "PUT", url: "/toys", preHandler: authenticate,
              handler: () => db.toy.updateMany() });
            app.route({ method: "DELETE", url: "/toys",
              handler: () => db.toy.deleteMany() }); // ! missing-authentication
        """
    },
    "nest": {
        "toys.ts": """
            @Controller("toys")
            export class Toys {
              @UseGuards(JwtAuthGuard) @Post() add(dto) { return this.toysService.create(dto); }
              @Delete(":id") erase(id) { // ! missing-authentication
                return this.toysService.remove(id);
              }
            }
        """
    },
    "sveltekit": {
        "src/routes/toys/+server.ts": """
            export async function PUT({ locals }) {
              if (!locals.user) error(401);
              await db.toy.updateMany();
            }
            export async function DELETE() { db.toy.deleteMany(); } // ! missing-authentication
        """
    },
    "supabase functions": {
        "supabase/functions/wipe/index.ts": """
            Deno.serve(async (req) => { // ! unguarded-privileged-client
              const client = createClient(url, Deno.env.get("SUPABASE_SERVICE_ROLE_KEY"));
              await client.from("toys").delete().eq("id", (await req.json()).id);
            });
        """,
        "supabase/functions/own/index.ts": """
            Deno.serve(async (req) => {
              const client = createClient(url, Deno.env.get("SUPABASE_ANON_KEY"));
              await client.from("toys").delete().eq("id", (await req.json()).id);
            });
        """,
    },
    "django": {
        "urls.py": """
            import views
            urlpatterns = [path("a/<int:pk>", views.erase), path("b/<int:pk>", views.erase_own)]
        """,
        "views.py": """
            @login_required
            def erase(request, pk):
                Pet.objects.get(pk=pk).delete()  # ! missing-ownership-check
            @login_required
            def erase_own(request, pk):
                pet = get_object_or_404(Pet, pk=pk)
                if pet.owner != request.user:
                    raise PermissionDenied
                pet.delete()
            @login_required
            def mine(request):
                return Pet.objects.filter(owner=request.user)
        """,
    },
    "flask with sql": {
        "app.py": """
            @app.post("/login")
            def login():
                db.execute("UPDATE users SET seen = 1 WHERE name = ?", (request.form["name"],))
            @app.post("/toys/<key>")
            def erase(key):  # ! missing-authentication
                db.execute("DELETE FROM toys WHERE id = ?", (key,))
        """
    },
    "a role is free to choose unless it is checked": {
        "app.js": """
            app.post("/login", logIn);
            app.post("/signup", (req, res) =>
              db.user.create({ data: { role: req.body.role } })); // ! trusted-request-field
            app.post("/register", (req, res) => {
              if (!["buyer", "seller"].includes(req.body.role)) return res.sendStatus(400);
              db.user.create({ data: { role: req.body.role } });
            });
        """
    },
    "unseen guards and development routes are quiet": {
        "app.js": """
            app.post("/login", logIn);
            app.delete("/toys", doorman, (req, res) => db.toy.deleteMany());
            app.delete("/all", (req, res) => {
              if (process.env.NODE_ENV === "production") return res.sendStatus(404);
              db.toy.deleteMany();
            });
        """
    },
    "a shortcut for development is no guard": {
        "app.js": """
            app.post("/login", logIn);
            app.delete("/toys", requireAuth, (req, res) => db.toy.deleteMany());
            app.delete("/all", (req, res) => { // ! missing-authentication
              if (process.env.NODE_ENV === "development") return res.json({ skipped: true });
              db.toy.deleteMany();
            });
        """
    },
    "a branch for the holder of a secret may name any record": {
        "app.js": """
            app.put("/pets", requireAuth, (req, res) => {
              const { authorization: key } = req.headers;
              const isJob = key === process.env.JOB_SECRET; // ! timing-unsafe-comparison
              if (isJob) return db.pet.update({ where: { id: req.body.id } });
              db.pet.update({ where: { id: req.body.id, ownerId: req.user.id } });
            });
        """
    },
    "connexion": {
        "app.py": 'app.add_api("api.yml")',
        "api.yml": """
            paths:
              /toys:
                put: {operationId: views.tidy, security: [{key: []}]}
                delete: {operationId: views.erase}
        """,
        "views.py": """
            def tidy():
                Toy.query.update({"tidy": True})
            def erase():  # ! missing-authentication
                Toy.query.delete()
        """,
    },
}


@pytest.mark.parametrize("name", MARKED)
def test_findings_are_as_marked(name):
    assert_as_marked(MARKED[name])


def test_no_sign_in_is_one_piece_of_advice():
    code = "".join(f'app.delete("/{n}", (req, res) => db.{n}.deleteMany());\n' for n in "ab")
    findings = result_for({"app.js": code}).findings
    assert [(each.rule, each.is_advice) for each in findings] == [("no-sign-in", True)]


def removed(old, new):
    return [f.message for f in counted(new, old) if f.rule == "access-check-removed"]


def test_a_guard_may_move_but_not_weaken():
    route = 'app.put("/toys", {}(req, res) => db.toy.updateMany());'
    old = {"app.js": route.format("requireAdmin, ")}
    assert removed(old, {"app.js": "app.use(requireAdmin);\n" + route.format("")}) == []
    assert removed(old, {"app.js": route.format("requireAuth, ")}) == [
        "`PUT /toys` is no longer guarded by `requireAdmin`."
    ]


def test_a_refusal_may_move_to_a_helper_but_not_vanish():
    code = "def pay(user):\n    {}\n    send()\n"
    old = {"pay.py": code.format("if not user.staff: raise PermissionDenied")}
    assert removed(old, {"pay.py": code.format("need_staff(user)")}) == []
    assert removed(old, {"pay.py": code.format("if not user.staff: return None")}) == []
    assert len(removed(old, {"pay.py": code.format("")})) == 1


def test_switching_off_verify_jwt_is_a_removed_check():
    files = {"supabase/functions/mail/index.ts": "Deno.serve((req) => send(req));"}
    setting = "[functions.mail]\nverify_jwt = {}\n"
    old, new = (files | {"supabase/config.toml": setting.format(v)} for v in ("true", "false"))
    assert len(removed(old, new)) == 1
    assert removed(new, old) == []


def test_the_reports_have_the_table(tmp_path):
    for path, text in NEXT.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text)
    command = ("evaluate", str(tmp_path), "--behavior", "insecure-code", "--format")
    rows = json.loads(run(*command, "json").out)["submissions"][0]["results"][0]["routes"]
    assert [(r["state"], r["methods"], r["reads"], r["changes"]) for r in rows] == [
        ("flagged", ["DELETE"], [], ["pet"]),
        ("guarded", ["GET"], ["pet"], []),
    ]
    assert "Who may do what: 1 flagged, 1 guarded" in run(*command, "html").out
