import pytest

from codeoptix_core.semantic.entry_points import entry_points
from tests.semantic.programs import program_of


def protections(files):
    return {
        f"{each.route.method} {each.route.url}": [g.name for g in (*each.middleware, *each.guards)]
        for each in entry_points(program_of(files))
        if each.route
    }


def test_fastapi_dependencies_add_up_from_the_application_to_the_parameter():
    files = {
        "deps.py": "CurrentUser = Annotated[User, Depends(current_user)]",
        "main.py": """
            from deps import CurrentUser
            app = FastAPI(dependencies=[Depends(throttle)])
            app.add_middleware(Sessions)
            admin = APIRouter(dependencies=[Depends(is_admin)])
            @admin.delete("/users", dependencies=[Security(scope)])
            def remove(user: CurrentUser, db=Depends(database)): ...
            @app.get("/health")
            def health(): ...
            app.include_router(admin, prefix="/admin", dependencies=[Depends(signed_in)])
        """,
    }
    outer = ["throttle", "Sessions"]
    assert protections(files) == {
        "DELETE /admin/users": [
            *outer,
            "signed_in",
            "is_admin",
            "scope",
            "current_user",
            "database",
        ],
        "GET /health": outer,
    }


def test_a_decorator_above_the_route_guards_nothing():
    code = """
        app, staff = Flask(__name__), None
        staff = Blueprint("staff", __name__)
        @staff.before_request
        def check(): ...
        @staff.route("/a")
        @login_required
        def a(): ...
        @login_required
        @app.route("/b")
        def b(): ...
    """
    assert protections({"app.py": code}) == {"GET /a": ["check", "login_required"], "GET /b": []}


def test_django_settings_wrappers_mixins_and_permissions():
    files = {
        "settings.py": 'ROOT_URLCONF = "urls"\nMIDDLEWARE = ["auth.Middleware"]',
        "urls.py": """
            class Listing(APIView):
                def get(self, request): ...
            class Notes(LoginRequiredMixin, Listing):
                permission_classes = [IsOwner]
            def page(request): ...
            urlpatterns = [path("notes", Notes.as_view()), path("page", login_required(page))]
        """,
    }
    assert protections(files) == {
        "GET /notes": ["auth.Middleware", "LoginRequiredMixin", "IsOwner"],
        "* /page": ["auth.Middleware", "login_required"],
    }


def test_express_middleware_covers_what_is_added_after_it_under_its_prefix():
    files = {
        "app.js": """
            const app = express();
            app.get("/early", show);
            app.use(session());
            app.use("/admin", requireAdmin, require("./admin"));
            app.get("/administrators", limit, [audit], withErrors(show));
        """,
        "admin.js": """
            const router = express.Router();
            router.post("/login", show);
            router.use(checkToken);
            router.get("/users", show);
            module.exports = router;
        """,
    }
    assert protections(files) == {
        "GET /early": [],
        "GET /administrators": ["session", "limit", "audit", "withErrors"],
        "POST /admin/login": ["session", "requireAdmin"],
        "GET /admin/users": ["session", "requireAdmin", "checkToken"],
    }


def test_nest_guards_and_fastify_hooks():
    files = {
        "cats.ts": """@UseGuards(Jwt) @Controller("cats")
            export class Cats { @Roles("vet") @Get() all() {} }""",
        "app.js": """const app = fastify(); app.addHook("onRequest", verify);
            app.addHook("onSend", stamp); app.get("/a", { preHandler: [owner] }, show)""",
    }
    assert protections(files) == {"GET /cats": ["Jwt", "Roles"], "GET /a": ["verify", "owner"]}


@pytest.mark.parametrize(
    ("matcher", "expected"),
    [
        ("['/api/:path*']", ["middleware"]),
        ("'/admin/:path*'", []),
        ("['/((?!api|_next).*)']", []),
        ("['/((?!_next).*)']", ["middleware"]),
    ],
)
def test_next_middleware_covers_what_its_matcher_names(matcher, expected):
    files = {
        "src/middleware.ts": "export function middleware() {}\n"
        f"export const config = {{ matcher: {matcher} }}",
        "src/app/api/notes/route.ts": "export const GET = withUser(async () => list())",
    }
    assert protections(files) == {"GET /api/notes": [*expected, "withUser"]}


DJANGO = "from django.shortcuts import render\ndef show(request, name): tidy(request)\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.py": "@click.command()\ndef run(name): ..."}, ["command run"]),
        ({"a.py": "@mcp.tool()\ndef fetch(url): ..."}, ["tool fetch"]),
        ({"a.py": "def handle(event, context): ..."}, ["event handle"]),
        ({"a.py": "import socketio\n@sio.on('x')\ndef said(text): ..."}, ["request said"]),
        ({"a.py": "@bus.on('x')\ndef said(text): ..."}, []),
        ({"a.py": "@route('/x')\ndef page(): ...\n@patch(NAME)\ndef no(): ..."}, ["request page"]),
        ({"pages.py": DJANGO + "def tidy(request): ..."}, ["request show"]),
        (
            {
                "pages.py": DJANGO,
                "view_tools.py": "import django\ndef helper(request, name): ...",
                "urls.py": "import pages\nurlpatterns = [path('a', pages.show)]",
            },
            ["request show"],
        ),
        (
            {"a.ts": "'use server'\nexport async function pay() {}\nfunction b() {}"},
            ["request pay"],
        ),
    ],
)
def test_other_ways_in(files, expected):
    found = entry_points(program_of(files))
    assert [f"{each.kind} {each.handler.name}" for each in found] == expected
