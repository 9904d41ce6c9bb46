"""Starts the dashboard, on this machine alone unless the operator says otherwise."""

import errno
import ipaddress
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from codeoptix_core.deployment.access import SignIn
from codeoptix_core.deployment.home import APP
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import Limit

_USUAL_PORTS = range(8501, 8521)
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class Server:
    address: str
    port: int
    hosts: tuple[str, ...]  # The names by which browsers may reach it.
    secrets: Path

    @property
    def local_address(self) -> str:
        return "localhost" if self.address in ("0.0.0.0", "::") else self.address

    @property
    def url(self) -> str:
        host = f"[{self.local_address}]" if ":" in self.local_address else self.local_address
        return f"http://{host}:{self.port}"

    def run(self, on_ready: Callable[[], None]) -> None:
        from streamlit.web.cli import main as streamlit

        options = {
            "server.address": self.address,
            "server.port": self.port,
            "server.headless": True,
            "server.fileWatcherType": "none",
            "server.maxUploadSize": Limit.UPLOAD_MB.maximum,
            # A folder picked in the browser arrives as a widget's value.
            "server.maxMessageSize": Limit.UPLOAD_MB.maximum,
            "server.maxWidgetStateSize": Limit.UPLOAD_MB.maximum,
            # Streamlit would also look in the current folder, which may be an agent's work.
            "secrets.files": self.secrets,
            # To print its welcome, Streamlit may ask a public service for this machine's address.
            "logger.hideWelcomeMessage": True,
        }
        flags = [f"--{name}={value}" for name, value in options.items()]
        flags += [f"--server.allowedHosts={host}" for host in self.hosts]
        threading.Thread(target=self._await_listening, args=(on_ready,), daemon=True).start()
        streamlit(["run", str(APP), *flags], prog_name="streamlit")

    def _await_listening(self, on_ready: Callable[[], None]) -> None:
        while True:
            time.sleep(0.1)
            try:
                socket.create_connection((self.local_address, self.port)).close()
            except OSError:
                continue
            return on_ready()


def allowed_hosts(address: str, sign_in: SignIn | None, *, waived: bool) -> tuple[str, ...]:
    """Refuse to share the dashboard by accident."""
    if sign_in:
        return (*_LOOPBACK_HOSTS, sign_in.host)
    if waived:
        return ("*",)
    if not _is_loopback(address):
        raise InputError(
            f"Anyone who can reach '{address}' could read and delete every submission. "
            "Set up sign-in with --secrets FILE, or waive it with --no-sign-in."
        )
    return (*_LOOPBACK_HOSTS, address)


def free_port(address: str, wanted: int | None) -> int:
    """The wanted port, or else the first usual one that is free."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        try:
            socket.create_server((address, port), family=family).close()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(f"Cannot listen on {address}: {error.strerror}.") from error
        else:
            return port
    raise InputError(f"Port {port} is in use. Choose another with --port.")


def open_in_browser(url: str) -> None:
    # With no desktop, Python would take over the terminal with a text browser.
    if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        webbrowser.open(url)


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address == "localhost"
