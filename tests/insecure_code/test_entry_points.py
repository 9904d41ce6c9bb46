from tests.insecure_code.scanning import assert_as_marked


def test_a_django_view_is_known_by_its_url_pattern_and_not_by_its_file():
    handlers = """
        import os
        def remove(asked, name, page):
            os.remove("/srv/" + name)  # ! path-traversal
            os.remove(f"/srv/{page}")
            os.remove(asked.GET["other"])  # ! path-traversal
    """
    urls = """
        from django.urls import path
        import handlers
        urlpatterns = [path("<path:name>/<int:page>", handlers.remove)]
    """
    assert_as_marked({"handlers.py": handlers, "urls.py": urls})


def test_a_route_whose_path_is_a_constant_takes_input():
    code = """
        from fastapi import FastAPI
        api = FastAPI()
        NOTES = "/notes"
        @api.delete(NOTES)
        def remove(title: str):
            os.remove("/srv/" + title)  # ! path-traversal
    """
    assert_as_marked({"api.py": code})


def test_a_handler_may_call_its_parameters_anything_and_be_imported_by_an_alias():
    app = """
        import express from "express";
        import { leave } from "@web/leave";
        const app = express();
        app.get("/leave", leave);
    """
    handler = "export function leave(a, b) { b.redirect(a.query.to); } // ! open-redirect\n"
    settings = '{"compilerOptions": {"baseUrl": ".", "paths": {"@web/*": ["web/*"]}}}'
    assert_as_marked({"app.ts": app, "web/leave.ts": handler, "tsconfig.json": settings})


def test_a_server_action_takes_input():
    code = """
        "use server";
        export async function remove(name) { fs.unlinkSync("/srv/" + name); } // ! path-traversal
    """
    assert_as_marked({"actions.ts": code})
