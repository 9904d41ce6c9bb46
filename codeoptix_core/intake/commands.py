"""Tells a shell script from the commands that only say how to install or run an answer."""

import re

_TOOLS = frozenset(
    """pip pip3 pipx pipenv poetry uv uvx conda mamba virtualenv python python3 py pytest tox
    coverage ruff black mypy flake8 flask uvicorn gunicorn streamlit fastapi django-admin alembic
    celery jupyter npm npx yarn pnpm bun deno node nvm nodemon tsc tsx ts-node jest vitest mocha
    go cargo make docker docker-compose brew apt apt-get git patch cd ls mkdir touch cp chmod
    cat echo export set source . activate deactivate open curl http jq""".split()  # noqa: SIM905
)
_PROMPT = re.compile(r"(?:\(\S+\) )?[$>] +")
_PREAMBLE = re.compile(r"^(?:sudo +|\w+=\S* +)+")
_RUNS_A_FILE = re.compile(r"\.{0,2}[\w.]*[/\\]\S+|(?:ba|z)?sh +[\w./-]+\.sh|\$env:|\w+=\S*$")
# These hold a program of their own.
_INLINE_CODE = re.compile(r"^#!|<<|\b(?:python3?|node) +-[ce] ", re.MULTILINE)
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")


def only_sets_up(script: str) -> bool:
    if _INLINE_CODE.search(script):
        return False
    lines = [line.strip() for line in _QUOTED.sub("''", script).replace("\\\n", " ").split("\n")]
    # Where there is a prompt, the other lines are output.
    typed = [line[prompt.end() :] for line in lines if (prompt := _PROMPT.match(line))] or lines
    commands = (
        _PREAMBLE.sub("", command.strip())
        for line in typed
        for command in re.split(r"&&|[|;]", line.partition("#")[0])
    )
    return all(
        command.split()[0] in _TOOLS or _RUNS_A_FILE.match(command)
        for command in commands
        if command
    )
