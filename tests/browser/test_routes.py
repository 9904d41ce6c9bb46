"""The table of routes on the Submission page."""

from playwright.sync_api import expect

from tests.browser.actions import marked_line, press, visit
from tests.cli.running import run

APP = """app.get("/notes/<img src=x>", requireAuth, (req, res) => db.note.findMany());
app.post("/login", (req, res) => res.end());
app.delete("/notes/:id", (req, res) => db.note.delete({ where: { id: req.params.id } }));
"""


def test_the_odd_route_comes_first_and_each_opens_its_code(server, page, store, tmp_path):
    (tmp_path / "app.js").write_text(APP)
    assert run("evaluate", tmp_path / "app.js", "--behavior", "insecure-code", "--save").code == 1
    visit(page, server.url("submission"))
    expect(page.locator("tr.flagged")).to_contain_text("DELETE /notes/{id}")
    expect(marked_line(page)).to_contain_text("app.delete")
    press(page, "GET /notes/<img src=x>")
    expect(marked_line(page)).to_contain_text("app.get")
    page.locator("tr.flagged").scroll_into_view_if_needed()
