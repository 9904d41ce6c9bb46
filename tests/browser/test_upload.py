from playwright.sync_api import expect

from codeoptix_core.store import arena, submissions, summaries
from tests.browser.actions import choose, settle, visit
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
