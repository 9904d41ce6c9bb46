from textwrap import dedent

import pytest

from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.routes import as_template, routes_of


def routes(files):
    sources = tuple(SourceFile(path, dedent(text)) for path, text in files.items())
    return routes_of(Program(Submission("server", sources)))


def served(files):
    return sorted(f"{route.method} {route.url}" for route in routes(files))


@pytest.mark.parametrize(
    "url",
    ["/a/<int:id>/", "a/<id>", "/a/{id:path}", "/a/:id(\\d+)", "/a/[id]", r"a/(?P<id>(\d)+)"],
)
def test_every_spelling_of_a_parameter_gives_one_template(url):
    assert as_template(url) == "/a/{id}"


def test_fastapi_prefixes_add_up_across_files_and_factories():
    files = {
        "shop/settings.py": """
            class Settings:
                root: str = "/api"
            settings = Settings()
        """,
        "shop/orders.py": """
            from fastapi import APIRouter
            router = APIRouter(prefix="/orders")
            @router.get("")
            def list_orders(): ...
            @router.api_route("/{order_id}", methods=["PUT", "PATCH"])
            def change(order_id): ...
        """,
        "shop/main.py": """
            from fastapi import FastAPI
            from shop import orders
            from shop.settings import settings
            def create():
                app = FastAPI()
                for router in [orders.router]:
                    app.include_router(router, prefix=f"{settings.root}/v1")
                return app
            app = create()
            @app.websocket("/live")
            def live(): ...
        """,
    }
    assert served(files) == [
        "GET /api/v1/orders",
        "PATCH /api/v1/orders/{order_id}",
        "PUT /api/v1/orders/{order_id}",
        "WEBSOCKET /live",
    ]


def test_flask_prefix_replaces_the_blueprints_own():
    code = """
        from flask import Blueprint, Flask
        from flask.views import MethodView
        app = Flask(__name__)
        notes = Blueprint("notes", __name__, url_prefix="/old")
        @notes.route("/<int:id>")
        def show(id): ...
        class Tags(MethodView):
            def post(self): ...
        notes.add_url_rule("/tags", view_func=Tags.as_view("tags"))
        app.register_blueprint(notes, url_prefix="/notes")
    """
    assert served({"app.py": code}) == ["GET /notes/{id}", "POST /notes/tags"]


@pytest.mark.parametrize(
    ("mounting", "url", "is_mounted"),
    [
        ("", "/a", False),
        ("app.include_router(router, prefix=prefix())", "/*/a", True),
        ("app.include_router(plugins()[0].router)", "/*/a", True),
    ],
)
def test_a_router_is_unmounted_only_when_that_is_certain(mounting, url, is_mounted):
    code = f"""
        app = FastAPI()
        router = APIRouter()
        @router.get("/a")
        def a(): ...
        {mounting}
    """
    (route,) = routes({"app.py": code})
    assert (route.url, route.is_mounted) == (url, is_mounted)


def test_django_includes_view_sets_and_class_views():
    files = {
        "site_/settings.py": 'ROOT_URLCONF = "site_.urls"',
        "site_/urls.py": """
            from django.urls import include, path
            urlpatterns = [path("api/", include("shop.urls"))]
        """,
        "shop/urls.py": r"""
            from rest_framework.routers import DefaultRouter
            from shop import views
            router = DefaultRouter()
            router.register("books", views.Books)
            urlpatterns = [
                re_path(r"^shelves/(?P<pk>\d+)/?$", views.Shelf.as_view()),
                path("ping/", views.ping),
                path("page/", login_required(views.page)),
            ]
            urlpatterns += router.urls
        """,
        "shop/views.py": """
            from rest_framework import generics, viewsets
            class Books(viewsets.ReadOnlyModelViewSet):
                lookup_field = "isbn"
                @action(detail=True, methods=["post"], url_path="lend-out")
                def lend(self, request): ...
            class Shelf(generics.RetrieveDestroyAPIView):
                def put(self, request): ...
            @api_view(["POST"])
            def ping(request): ...
            def page(request): ...
        """,
    }
    assert served(files) == [
        "* /api/page",
        "DELETE /api/shelves/{pk}",
        "GET /api/books",
        "GET /api/books/{isbn}",
        "GET /api/shelves/{pk}",
        "POST /api/books/{isbn}/lend-out",
        "POST /api/ping",
        "PUT /api/shelves/{pk}",
    ]


def test_express_chains_tables_and_controllers():
    files = {
        "app.js": """
            const app = require("express")();
            const v1 = express.Router();
            [{ path: "/users", route: require("./users") }].forEach(({ path, route }) => {
              v1.use(path, route);
            });
            app.use("/v1", cors(), v1);
            app.get("port");
            axios.get("/elsewhere", options);
        """,
        "users.js": """
            const controller = require("./controller");
            const router = require("express").Router();
            router.route("/:id").get(auth, controller.show).delete((req, res) => res.end());
            module.exports = router;
        """,
        "controller.js": "exports.show = catchAsync(async (req, res) => res.json(req.user));",
    }
    assert served(files) == ["DELETE /v1/users/{id}", "GET /v1/users/{id}"]
    handlers = {route.method: route.handler.module.path for route in routes(files)}
    assert handlers == {"GET": "controller.js", "DELETE": "users.js"}


def test_nest_controllers_and_next_route_files():
    files = {
        "cats.ts": '@Controller("cats") export class Cats { @Get(":id") one() { return 1 } }',
        "app/(shop)/api/carts/[id]/route.ts": "export async function PUT(request) { save() }",
    }
    assert served(files) == ["GET /cats/{id}", "PUT /api/carts/{id}"]


def test_routers_that_mount_each_other_end():
    code = """
        const a = Router(), b = Router();
        a.use("/b", b); b.use("/a", a);
        a.get("/x", handler);
    """
    assert served({"app.js": code}) == ["GET /a/x"]


@pytest.mark.parametrize(
    ("method", "url", "expected"),
    [("get", "/v2/items/7?full=1", True), ("post", "/items/7", False), ("get", "/items", False)],
)
def test_a_route_knows_the_requests_that_it_serves(method, url, expected):
    (route,) = routes({"a.py": '@app.get("/" + root + "/items/{id}")\ndef item(id): ...'})
    assert route.serves(method, url) is expected


def test_a_django_view_may_withhold_methods_and_a_group_may_have_no_name():
    code = r"""
        class Notes(viewsets.ModelViewSet):
            http_method_names = ["get"]

        router = SimpleRouter()
        router.register("notes", Notes)
        urlpatterns = router.urls + [re_path(route=r"^old/(\d+)$", view=old)]
    """
    assert served({"urls.py": code}) == ["* /old/{value}", "GET /notes", "GET /notes/{pk}"]


def test_flask_extensions_add_their_blueprint_and_namespace():
    code = """
        app = Flask(__name__)
        blueprint = Blueprint("api", __name__, url_prefix="/api")
        api = Api(blueprint)
        notes = Namespace("notes")

        @notes.route("/<id>")
        class Note(Resource):
            def get(self, id): ...

        api.add_namespace(notes)
        app.register_blueprint(blueprint)
    """
    assert served({"app.py": code}) == ["GET /api/notes/{id}"]


def test_starlette_lists_its_routes():
    code = """
        admin = [Route("/users", users, methods=["POST"])]
        app = Starlette(routes=[Route("/", home), Mount("/admin", routes=admin)])
    """
    assert served({"app.py": code}) == ["GET /", "POST /admin/users"]


def test_aiohttp_names_the_method_first():
    assert served({"app.py": 'app.router.add_route("PUT", "/a", edit)'}) == ["PUT /a"]
