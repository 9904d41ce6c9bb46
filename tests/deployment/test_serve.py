import socket
from contextlib import suppress

import pytest

from codeoptix_core.cli import main
from codeoptix_core.deployment import repositories
from codeoptix_core.deployment.server import Server, allowed_hosts
from tests.deployment.test_access import TEAM


def refusal(capsys, *options):
    with pytest.raises(SystemExit) as ended:
        main(["serve", *options])
    assert ended.value.code == 2
    return capsys.readouterr().err


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", "192.0.2.1", "review.example"])
def test_an_address_beyond_this_machine_is_refused(address, capsys, monkeypatch):
    monkeypatch.setattr(
        socket, "create_server", lambda *_, **__: pytest.fail("It went on to bind.")
    )
    assert "waive it with --no-sign-in" in refusal(capsys, "--address", address)


def test_sign_in_or_a_waiver_allows_another_address():
    assert TEAM.host in allowed_hosts("0.0.0.0", TEAM, waived=False)
    assert allowed_hosts("0.0.0.0", None, waived=True) == ("*",)


@pytest.mark.parametrize("address", ["localhost", "127.0.0.2", "::1"])
def test_loopback_needs_neither_and_answers_to_no_other_name(address):
    hosts = allowed_hosts(address, None, waived=False)
    assert set(hosts) == {"localhost", "127.0.0.1", "::1", address}


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(capsys, "--port", str(port))


def test_an_unusable_store_is_named_before_starting(capsys, monkeypatch):
    monkeypatch.setenv("CODEOPTIX_DATABASE_URL", "reviews.db")
    assert "CODEOPTIX_DATABASE_URL must look like" in refusal(capsys)


def test_only_the_option_shares_a_folder_of_repositories(monkeypatch, tmp_path):
    monkeypatch.setenv(repositories.VARIABLE, "/")
    monkeypatch.setattr(Server, "run", lambda *_: None)
    for options, expected in [([], None), (["--repos", str(tmp_path)], tmp_path.resolve())]:
        with suppress(SystemExit):
            main(["serve", *options])
        assert repositories.shared() == expected
