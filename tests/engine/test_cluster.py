import os
import signal
import sys

import psutil
import pytest

from codeoptix_core.engine import cluster as cluster_module
from codeoptix_core.engine import evaluate_batch
from codeoptix_core.model.errors import InputError
from tests.cli.running import run, write
from tests.engine.hazards import project, rules_of

distributed = pytest.importorskip("distributed")
LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def client():
    # Even with no dashboard each node serves HTTP, by default on every interface.
    with (
        pytest.warns(UserWarning, match="dashboard"),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard=False,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=f"{LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False, "allowed_failures": 1},
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


def test_the_cluster_of_these_tests_listens_on_loopback_only(client):
    processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {LOOPBACK}


def test_a_worker_killed_midway_changes_nothing(client):
    batch = [project(f"agent {n}", views=n % 7, padding=20_000) for n in range(60)]
    client.wait_for_workers(2)
    victim, _ = client.run(os.getpid).values()

    def progress(done, total):
        if done == 10:
            os.kill(victim, signal.SIGKILL)

    scored = list(evaluate_batch(batch, scheduler=client.scheduler.address, progress=progress))
    assert scored == list(evaluate_batch(batch))
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_the_command_line_gives_the_same_report(client, tmp_path):
    for name in "abc":
        write(tmp_path / name, {file.path: file.text for file in project().files})
    command = "evaluate", tmp_path, "--each", "--format", "json"
    assert run(*command, "--scheduler", client.scheduler.address) == run(*command)


def test_a_file_that_kills_workers_costs_only_itself(client, hazard):
    batch = [project(views=0, bad="# crash\n"), project(padding=20_000)]
    wounded, whole = evaluate_batch(batch, scheduler=client.scheduler.address)
    assert [file.path for file in wounded.files if file.reason] == ["bad.py"]
    assert "command-injection" in rules_of(whole)


def test_a_cluster_that_loses_its_workers_and_then_its_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster_module, "_PATIENCE_SECONDS", 5)
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        address = cluster.scheduler_address
        scored = evaluate_batch([project(padding=9_000)] * 30, scheduler=address)
        next(scored)
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        with pytest.raises(InputError, match="has no workers"):
            list(scored)
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        list(evaluate_batch([project()] * 2, scheduler=address))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"codeoptix-review\[dask\]"):
        list(evaluate_batch([project()] * 2, scheduler="tcp://unused"))
