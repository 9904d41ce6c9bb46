import re

from playwright.sync_api import expect

from codeoptix_core.model.severity import Severity
from tests.browser.actions import chart, choose, click_chart, click_point, settle, visit
from tests.dashboard.examples import save_full
from tests.store.builders import finding, save

AWKWARD = "**b** <i>i</i> [a](b) "


def arrives_at(page, path, *parameters):
    expect(page).to_have_url(re.compile(path + "".join(f"(?=.*{each})" for each in parameters)))
    settle(page)


def test_the_ranking_explains_itself_and_every_chart_leads_to_evidence(server, store, page):
    rash = save_full(store, f"{AWKWARD}rash", words=AWKWARD)
    save(store, "tidy")
    visit(page, server.url("compare", view="side-by-side"))
    expect(page.get_by_text("Behind tidy: it has 1 critical finding, against 0.")).to_be_visible()
    expect(page.get_by_text(f"2. {AWKWARD}rash")).to_be_visible()
    expect(chart(page, "bars").locator(".legendtext").last).to_contain_text("**b** <i>i")

    for click, selection in [
        (lambda: click_chart(page, "bars", "0.32"), "behavior=insecure-code"),
        (lambda: click_point(page, "radar", -2), "behavior=plan-drift"),
        (lambda: click_chart(page, "severities", "◆ 1"), "severity=critical"),
        (lambda: click_chart(page, "rules", "◆ 1"), "rule=sql-injection"),
        (lambda: click_chart(page, "behind", re.compile("^1$")), "advice=1"),
    ]:
        click()
        arrives_at(page, "/evidence", f"submission={rash}", selection)
        page.go_back()
        arrives_at(page, r"/compare\?view=side-by-side&upto=2$")


def test_two_versions_and_their_trend(server, store, page):
    kept = finding("kept", Severity.LOW, message="Still here.")
    old = save(store, "ada", [kept, finding("mended", message="Now gone.")], code="unsafe()\n")
    new = save(store, "ada", [kept, finding("fresh", Severity.CRITICAL, message="Just added.")])
    visit(page, server.url("compare", view="trend", of=new))
    page.get_by_role("link", name="What changed last").click()
    arrives_at(page, "/compare", f"before={old}", f"after={new}")
    expect(page.locator(".line.removed")).to_have_text("unsafe()")
    expect(page.get_by_text("Just added.")).to_be_visible()

    click_chart(page, "fates", "▲ 1")
    expect(page.get_by_text("Just added.")).to_have_count(0)
    page.get_by_text("Now gone.").click()
    arrives_at(page, "/evidence", f"submission={old}", "finding=mended")

    visit(page, server.url("compare"))
    page.get_by_text("Trend", exact=True).click()
    click_point(page, "trend", 1)
    arrives_at(page, "/evidence", f"submission={new}", "behavior=insecure-code")


def test_agents_are_paired_on_shared_tasks(server, store, page):
    for task in range(8):
        for agent, fails in {"ada": True, "bob": False, "cy": task > 0}.items():
            save(store, agent, [finding("f")] * fails, agent=agent, task=f"task-{task}")
    visit(page, server.url("compare", view="agents"))
    expect(page.get_by_text("Over 8 shared tasks, bob is ahead of ada.")).to_be_visible()
    click_point(page, "pairs", -1)
    expect(page.get_by_text("between cy and ada could be noise")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Over 8 shared tasks, bob is ahead of ada.")).to_be_visible()
    click_point(page, "pairs", -1)
    expect(page.get_by_text("between cy and ada could be noise")).to_be_visible()
    page.get_by_text("task-0").click()
    expect(page.get_by_text("1. cy · task-0")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("between cy and ada could be noise")).to_be_visible()
    settle(page)
    page.get_by_text("task-0").click()
    expect(page.get_by_text("1. cy · task-0")).to_be_visible()

    choose(page, "Submissions", "bob · task-7")
    arrives_at(page, "/compare", "(submissions=.*){3}")
    page.reload()
    expect(page.get_by_text("3. ada · task-0")).to_be_visible()


def test_a_trend_keeps_its_agent_and_compares_within_a_task(server, store, page):
    for version in "12345":
        save(store, "ada", code=version, agent="ada")
    first, second, _ = (
        save(store, "bob", code=str(n), agent="bob", task=task)
        for n, task in enumerate(["login", "login", "search"])
    )
    visit(page, server.url("compare", view="trend", of=first))
    changed_last = page.get_by_role("link", name="What changed last")
    expect(changed_last).to_have_attribute("href", re.compile(f"before={first}&after={second}"))
    choose(page, "Task", "login")
    arrives_at(page, "/compare", f"of={first}", "task=login")
    expect(page.get_by_text("Its last 2 submissions")).to_be_visible()
