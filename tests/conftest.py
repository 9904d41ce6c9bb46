import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    # Speed is not what the tests judge, and a test's examples may share its store.
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")
# No test sees the user's cache, or another test's results. The tests of the cache name their own.
os.environ["CODEOPTIX_CACHE_DIR"] = os.devnull


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def _fail_if_skipped(report, config):
    if config.getoption("--no-skips") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"--no-skips: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


@pytest.fixture(autouse=True, scope="session")
def key_file(tmp_path_factory):
    """No test, nor a fixture of any scope, reads or makes the user's own key."""
    path = tmp_path_factory.mktemp("key") / "store.key"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODEOPTIX_KEY_FILE", str(path))
        yield path


@pytest.fixture(autouse=True)
def database_url(tmp_path_factory, monkeypatch):
    """Every test, and whatever it starts, has a store of its own and never sees the user's."""
    url = f"sqlite:///{tmp_path_factory.mktemp('store') / 'store.db'}"
    monkeypatch.setenv("CODEOPTIX_DATABASE_URL", url)
    return url


@pytest.fixture
def store(database_url):
    from codeoptix_core.store import open_store

    opened = open_store(database_url)
    yield opened
    opened.close()
