"""Times an upload, every page of a large store, and ten reviewers at once during an evaluation.

A page's time runs from the request to its last element, so it leaves out the browser's drawing.
The server's processor time for a visit stands beside it, as a busy machine changes that less.
The run exits 1 if anybody saw an error or a decision was lost.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from statistics import median
from threading import Thread

import psutil

from benchmarks.dashboard.filling import fill
from benchmarks.dashboard.first_chart import seconds_to_chart
from benchmarks.dashboard.visitor import Answer, open_tab, visit
from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.deployment.server import free_port
from codeoptix_core.intake import Batch
from codeoptix_core.jobs import start_scoring
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.triage import Triage
from codeoptix_core.store import Store, findings, jobs, open_store, submissions, summaries, triage
from codeoptix_core.store.database import URL_VARIABLE
from codeoptix_core.store.findings import FindingFilter

REPEATS = 5
REVIEWERS = 10
DECISIONS_EACH = 5
LINKS = (
    "",
    *(page.name.lower() for page in Page if page is not Page.OVERVIEW),
    "?search=task-17&order=name",
    "?page=150",
    "submission?submission=1",
    "evidence?submission=1",
    "evidence?decision=open",
    "evidence?search=value_7&severity=high",
    "evidence?page=3000",
    "compare?" + "&".join(f"submissions={number}" for number in range(1, 201)),
    "compare?view=versions",
    "compare?view=trend&of=1",
    "compare?view=tasks",
)


@contextmanager
def serving() -> Iterator[tuple[int, psutil.Process]]:
    port = free_port("127.0.0.1", None)
    command = [sys.executable, "-m", "codeoptix_core", "serve", "--no-browser", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (server.stdout and server.stdout.readline()):
                sys.exit("The server did not start.")
            # Streamlit prints tracebacks there, and would stop once the pipe was full.
            Thread(target=copyfileobj, args=(server.stdout, sys.stderr), daemon=True).start()
            yield port, psutil.Process(server.pid)
        finally:
            server.terminate()


def time_first_chart(folder: Path) -> None:
    os.environ[URL_VARIABLE] = f"sqlite:///{folder / 'empty.db'}"
    store, seconds = open_store(), []
    with serving() as (port, _):
        for attempt in range(REPEATS):
            seconds.append(seconds_to_chart(port, f"attempt {attempt}"))
            submissions.remove(store, *summaries.all_ids(store))
    print("From the click on Score to the chart, s:", *(f"{each:.2f}" for each in seconds))


def time_pages(port: int, server: psutil.Process) -> list[str]:
    print(f"\n{'Page':<44}{'first, s':>10}{f'median of {REPEATS}, s':>18}{'CPU, s':>10}")
    errors = []
    for link in LINKS:
        with open_tab(port) as tab:
            first = visit(tab, link)
            before = sum(server.cpu_times()[:2])
            typical = median(visit(tab, link).seconds for _ in range(REPEATS))
            used = (sum(server.cpu_times()[:2]) - before) / REPEATS
        print(f"/{link[:40]:<43}{first.seconds:>10.2f}{typical:>18.2f}{used:>10.2f}", flush=True)
        errors += first.errors
    return errors


def review(store: Store, port: int, submission_id: int) -> tuple[list[Answer], int]:
    """Dismiss a few findings through the Evidence page. Also gives how many were lost."""
    where = FindingFilter(submission_ids=[submission_id], states=[Triage.OPEN])
    chosen = [
        each.finding.fingerprint for each in findings.page(store, where, limit=DECISIONS_EACH)
    ]
    answers = []
    with open_tab(port) as tab:
        for fingerprint in chosen:
            link = f"evidence?submission={submission_id}&finding={fingerprint}"
            shown = visit(tab, link)
            answers += [shown, visit(tab, link, shown.submitting("False positive"))]
    return answers, len(set(chosen) - triage.current(store, submission_id).keys())


def time_reviewers(store: Store, port: int) -> list[str]:
    code = (SourceFile("app.py", "import os\n\n\ndef run(name):\n    os.system(name)\n" * 50),)
    rows = tuple(Submission(f"row {row}", code, "newcomer", str(row)) for row in range(5000))
    before = set(summaries.all_ids(store))
    job_id = start_scoring(store, Batch(rows))
    with ThreadPoolExecutor(REVIEWERS) as pool:
        reviews = list(pool.map(lambda id_: review(store, port, id_), sorted(before)[:REVIEWERS]))
    job = jobs.get(store, job_id)
    jobs.dismiss(store, job_id)

    answers = [answer for own, _ in reviews for answer in own]
    lost = sum(count for _, count in reviews)
    seconds = [answer.seconds for answer in answers]
    errors = [error for answer in answers for error in answer.errors]
    print(
        f"\n{REVIEWERS} reviewers, with no pause between clicks, while {job.done:,} submissions "
        f"were scored:\n{len(answers) // 2} decisions, {lost} lost, {len(errors)} errors; "
        f"median {median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )
    if job.state is not jobs.JobState.RUNNING:
        errors.append(f"The evaluation did not last: it was {job.state}. {job.message}")
    return [*errors, "Decisions were lost."] if lost else errors


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dashboard", description=__doc__)
    parser.add_argument("--submissions", type=int, default=10_000)
    parser.add_argument("--url", help="a database to fill and change; by default a temporary one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_first_chart(Path(folder))
        os.environ[URL_VARIABLE] = options.url or f"sqlite:///{Path(folder) / 'store.db'}"
        store = open_store()
        fill(store, options.submissions)
        total = findings.count(store, FindingFilter(advice=True))
        print(f"{summaries.totals(store).submissions:,} submissions, {total:,} findings")
        with serving() as (port, server):
            errors = time_pages(port, server) + time_reviewers(store, port)
    sys.exit("\n".join(errors) or 0)


if __name__ == "__main__":
    main()
