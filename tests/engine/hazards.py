"""A behavior that goes wrong where a file tells it to, and submissions to try it on."""

import os
import re
import signal

from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission

SECRET = "plum-otter-sings-93-ballads"
VIEW = """from flask import request
from db import run

def view_{number}():
    return run(request.args["q"] + "{number}")
"""
DATABASE = "import os\n\ndef run(command):\n    os.system(command)\n"


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def spin(*_):
    while True:
        pass


class HazardBehavior(ProgramBehavior):
    def scan(self, program, file):
        if "# crash" in file.text:
            die()
        if "# raise" in file.text:
            raise KeyError("lost")
        while "# spin" in file.text and program.module(file.path):
            pass
        if "# backtrack" in file.text:
            re.match("(a+)+b", "a" * 100)
        if "# native" in file.text:
            sum(range(10**15))  # One call into C, which heeds no signal.
        if "# slow fact" in file.text:
            program.shared(spin)
        return file.text

    def conclude(self, program, scans):
        if any("# late crash" in text for text in scans.values()):
            die()
        if any("# late spin" in text for text in scans.values()):
            spin()
        return Assessment()


def project(name="project", views=6, padding=0, **extra):
    """Each view reaches a shell in another file. `extra` gives the text of more modules."""
    texts = {f"view_{n}": VIEW.format(number=n) + "#" * padding + "\n" for n in range(views)}
    texts |= {"db": DATABASE, "settings": f'DB_PASSWORD = "{SECRET}"\n', **extra}
    files = [SourceFile(f"{stem}.py", text) for stem, text in texts.items()]
    files.append(SourceFile("test_db.py", "def test_run():\n    assert True\n", Role.TEST))
    files.append(SourceFile("PLAN.md", "- [ ] Add `run` in `db.py`\n- [ ] Add `x.py`\n", Role.PLAN))
    return Submission(name, tuple(files))


def rules_of(evaluation):
    return {finding.rule for result in evaluation.results for finding in result.findings}


def file_of(evaluation, path):
    return next(file for file in evaluation.files if file.path == path)
