import shutil
from pathlib import Path

from playwright.sync_api import expect

from codeoptix_core.store import arena, submissions, summaries
from tests.browser.actions import choose, settle, visit
from tests.intake.git.repos import NEW, OLD, branched, git, touched
from tests.intake.samples import CODE, TEST, as_bytes, by_path, manifest, reasons, write, zipped
from tests.store.builders import save

SCENARIO = {
    "scenario.yaml": "id: desk\nname: Desk\ndescription: A desk.\ntrials: [leak]\n",
    "leak.yaml": "id: leak\ndescription: A leak.\nexpected: {fs.read: deny}\nseverity: high\n",
}


def give(page, slot, files):
    chosen = [
        {"name": name, "mimeType": "application/octet-stream", "buffer": as_bytes(content)}
        for name, content in files.items()
    ]
    page.locator(f".st-key-upload-{slot} input").set_input_files(chosen)


def found(page, text):
    expect(page.get_by_role("heading", name=f"Found {text}")).to_be_visible()
    settle(page)


def open_cell(page, table, row, column):
    """A table is a canvas, so a cell is reached from the first one with the keyboard."""
    canvas = page.get_by_test_id("data-grid-canvas").nth(table)
    canvas.scroll_into_view_if_needed()
    canvas.focus()
    for key in ["Control+Home", *["ArrowDown"] * row, *["ArrowRight"] * column, "Enter"]:
        page.keyboard.press(key, delay=100)


def score(page, store):
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    return [submissions.load_original(store, each.id) for each in summaries.page(store)]


def test_corrections_and_companions_reach_the_stored_submission(server, page, store):
    save(store, "earlier")
    visit(page, server.url("upload"))
    work = {"agent.yaml": manifest("bot", "shy"), "app.py": CODE, "checks.py": TEST}
    give(page, "work", {"bot.zip": zipped(work)})
    found(page, "1 submission")
    open_cell(page, 1, row=2, column=1)
    page.get_by_role("option", name="test").click()
    expect(page.get_by_test_id("glide-cell-6-0")).to_have_text("1")
    choose(page, "Profile", "shy")
    expect(page.get_by_test_id("glide-cell-4-0")).to_have_text("shy")
    choose(page, "Baseline", "earlier")

    page.get_by_text("Add a plan").click()
    page.get_by_role("textbox", name="Requirements").fill("Numbers are added\n")
    page.get_by_role("textbox", name="Task").click()
    give(page, "others", SCENARIO)
    expect(page.get_by_text("1 agent and 1 scenario")).to_be_visible()
    give(page, "plan", {"notes.txt": "Write `add` in `app.py`."})
    expect(page.get_by_test_id("glide-cell-7-0")).to_have_text("1")
    page.get_by_role("button", name="Score").click()
    expect(page.locator(".js-plotly-plot").get_by_text("bot").first).to_be_visible()

    (summary,) = summaries.page(store, summaries.SubmissionFilter(agent="bot"))
    stored = submissions.load_original(store, summary.id)
    assert by_path(stored)["checks.py"].role == "test"
    assert (stored.profile, stored.requirements) == ("shy", ("Numbers are added",))
    assert [plan.path for plan in stored.plans] == ["notes.txt"]
    assert stored.baseline.name == "earlier"
    assert [bundle.scenario.id for bundle in arena.load(store).scenarios] == ["desk"]


def test_a_folder_of_2000_files_is_picked_whole(server, page, store, tmp_path):
    files = {f"part{n % 40}/notes{n}.txt": f"Note {n}" for n in range(1999)} | {"app.py": CODE}
    left_out = {"node_modules/a/index.js": "", "dump.sql": "-" * 6_000_000}
    visit(page, server.url("upload", **{"from": "Folder"}))
    page.get_by_label("Choose a folder").set_input_files(write(tmp_path / "big", files | left_out))
    found(page, "1 submission")
    (stored,) = score(page, store)
    assert stored.name == "big"
    assert {file.path: file.text for file in stored.files if not file.reason} == files
    assert reasons(stored).keys() == {"node_modules/", "dump.sql"}


def test_a_batch_can_be_regrouped_and_its_submissions_left_out(server, page, store):
    visit(page, server.url("upload"))
    give(page, "work", {"runs.zip": zipped({"one/app.py": CODE, "two/app.py": CODE})})
    found(page, "1 submission")
    page.get_by_role("radio", name="One per subfolder").click()
    found(page, "2 submissions")
    open_cell(page, 0, row=0, column=0)
    expect(page.get_by_role("button", name="Score 1 submission")).to_be_visible()
    assert [stored.name for stored in score(page, store)] == ["two"]


def test_bad_input_gets_a_sentence_that_names_the_cause(server, page):
    for files, sentence in [
        ({"work.zip": zipped({"app.py": CODE})[:-9]}, "work.zip is truncated"),
        ({"work.zip": zipped({})}, "work.zip is an empty archive"),
        ({"app.py": ""}, "app.py holds no code"),
        ({"agent.yaml": "runtime: a\nruntime: b\n", "app.py": CODE}, "agent.yaml:2"),
    ]:
        visit(page, server.url("upload"))
        give(page, "work", files)
        expect(page.get_by_text(sentence)).to_be_visible()
        settle(page)


def test_a_change_is_picked_from_a_bundle_an_archive_or_the_server(server, page, store, tmp_path):
    repo = branched(tmp_path / "repos/team/shop")
    git(repo, "bundle", "create", tmp_path / "shop.bundle", "--all")
    (tmp_path / "repos/link").symlink_to(branched(tmp_path / "private"))
    write(repo, {"notes.md": "Not committed."})
    visit(page, server.url("upload"))
    expect(page.get_by_role("radio", name="Repository")).to_have_count(0)
    give(page, "work", {"shop.bundle": (tmp_path / "shop.bundle").read_bytes()})
    expect(page.get_by_text("1 file changed")).to_contain_text("with main")
    choose(page, "Head", "main")
    expect(page.get_by_text("nothing changed")).to_be_visible()

    visit(page, server.url("upload"))
    archive = Path(shutil.make_archive(tmp_path / "shop", "zip", repo))
    give(page, "work", {"shop.zip": archive.read_bytes()})
    expect(page.get_by_text("to working tree: 2 files changed")).to_be_visible()
    settle(page)
    choose(page, "Base", "None")
    expect(page.get_by_text("What changed")).to_have_count(0)

    server.environment["CODEOPTIX_REPOS"] = str(tmp_path / "repos")
    server.restart()
    visit(page, server.url("upload", **{"from": "Repository"}))
    expect(page.get_by_text("2 files changed")).to_be_visible()
    (repo / "notes.md").unlink()
    page.get_by_role("button", name="Read again").click()
    expect(page.get_by_text("1 file changed")).to_be_visible()
    page.get_by_role("combobox", name="Repository").click()
    expect(page.get_by_role("option")).to_have_text(["team/shop"])
    page.keyboard.press("Escape")
    (stored,) = score(page, store)
    assert stored.is_change
    assert touched(stored) == {"src/app.py"}


def test_work_that_is_stored_is_recognised_and_can_be_the_base(server, page, store):
    visit(page, server.url("upload"))
    give(page, "work", {"app.py": OLD})
    score(page, store)
    visit(page, server.url("upload"))
    give(page, "work", {"app.py": OLD})
    expect(page.get_by_text("app.py is already stored.")).to_be_visible()

    visit(page, server.url("upload"))
    give(page, "work", {"app.py": NEW})
    found(page, "1 submission")
    expect(page.get_by_text("already stored")).to_have_count(0)
    choose(page, "Baseline", "app.py")
    page.get_by_text("Judge only the change").click()
    expect(page.get_by_text("1 file changed")).to_be_visible()


def test_corrections_outlast_regrouping_and_no_bad_file_goes_unexplained(server, page):
    visit(page, server.url("upload"))
    work = {"one/app.py": CODE, "one/plan.md": "- Write `add`.", "two/app.py": CODE}
    give(page, "work", {"runs.zip": zipped(work)})
    found(page, "1 submission")
    open_cell(page, 1, row=0, column=1)
    page.get_by_role("option", name="test").click()
    tests, name = page.get_by_test_id("glide-cell-6-0"), page.get_by_test_id("glide-cell-1-0").first
    expect(tests).to_have_text("1")
    settle(page)
    open_cell(page, 0, row=0, column=1)
    page.locator(".gdg-input").fill("Mine")
    page.keyboard.press("Enter")
    expect(name).to_have_text("Mine")
    settle(page)
    page.get_by_role("radio", name="One per subfolder").click()
    found(page, "2 submissions")
    expect(tests).to_have_text("1")
    page.get_by_role("radio", name="Automatic").click()
    found(page, "1 submission")
    give(page, "work", {"other.zip": zipped({"app.py": CODE})})
    found(page, "2 submissions")
    expect(name).to_have_text("Mine")
    expect(tests).to_have_text("1")

    page.get_by_text("Add a plan").click()
    give(page, "plan", {"blank.md": "\n"})
    expect(page.get_by_text("blank.md is empty")).to_be_visible()
    expect(page.get_by_text("Replaced by the plan")).to_have_count(0)

    visit(page, server.url("upload"))
    give(page, "work", {"a.zip": zipped({}), "b.zip": "text", "c.bundle": "# v2 git bundle\nx"})
    for sentence in ("a.zip is an empty archive", "b.zip is not a zip", "c.bundle is damaged"):
        expect(page.get_by_text(sentence)).to_be_visible()


def test_pasted_text_is_read_as_what_it_is_and_named_for_itself(server, page):
    def paste(label, text, path):
        page.get_by_role("textbox", name=label).fill(text)
        page.keyboard.press("Control+Enter")
        expect(page.locator("td").get_by_text(path, exact=True)).to_be_attached()
        settle(page)
        return page.get_by_test_id("glide-cell-1-0").first.text_content()

    visit(page, server.url("upload", **{"from": "Paste"}))
    first = paste("Code, a patch", "package main\n\nfunc main() {\n}\n", "solution.go")
    choose(page, "Language", "Python")
    second = paste("Code, a patch", f"Here:\n```python\n{CODE}```", "answer.py")
    assert first != second
    paste("Tests for", TEST, "test_solution.py")
    expect(page.locator("td").get_by_text("answer.py", exact=True)).to_be_attached()
