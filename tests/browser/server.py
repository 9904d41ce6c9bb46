"""A real dashboard server on a free loopback port, with a store of its own."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, folder, database_url):
        self.port = free_port()
        self.database_url = database_url
        self.log = folder / "server.log"
        # Both are read at each start.
        self.environment = {"CODEOPTIX_DATABASE_URL": self.database_url, "PYTHONPATH": str(ROOT)}
        self.options = []
        self._process = None

    def url(self, page="", **selection):
        query = f"?{urlencode(selection, doseq=True)}" if selection else ""
        return f"http://127.0.0.1:{self.port}/{page}{query}"

    def start(self):
        command = [
            *(sys.executable, "-m", "streamlit", "run", "app.py"),
            *("--server.address=127.0.0.1", f"--server.port={self.port}"),
            *("--server.headless=true", "--browser.gatherUsageStats=false"),
            *self.options,
        ]
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                command, cwd=ROOT, env=os.environ | self.environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + 120
        while not self._listening():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")
            time.sleep(0.2)

    def stop(self):
        """Kill the server, as a crash or a power cut would."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
