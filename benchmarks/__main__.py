"""Measure the product beside its peers, and print each board as a Markdown table."""

import argparse
import os
import sys
import tempfile
import warnings
from pathlib import Path

from benchmarks.boards import BOARDS, Board
from benchmarks.corpus import FOLDER_VARIABLE
from benchmarks.tools import PRODUCT, Tool


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("boards", nargs="*", metavar="BOARD", help=f"of {', '.join(BOARDS)}")
    parser.add_argument("--clone", action="store_true", help="first clone what the boards lack")
    parser.add_argument("--no-peers", action="store_true", help="measure the product alone")
    options = parser.parse_args()
    if unknown := [name for name in options.boards if name not in BOARDS]:
        parser.error(f"there is no board called {unknown[0]}; choose from {', '.join(BOARDS)}")
    boards = {name: BOARDS[name] for name in options.boards or BOARDS}
    repos = dict.fromkeys(repo for board in boards.values() for repo in board.repos)
    if repos and not os.environ.get(FOLDER_VARIABLE):
        parser.error(f"set {FOLDER_VARIABLE} to a folder for the clones, outside this repository")
    for repo in (repo for repo in repos if not repo.folder.is_dir()):
        if not options.clone:
            parser.error(f"{repo.name} is not in {FOLDER_VARIABLE} yet; add --clone")
        repo.clone()
    for name, board in boards.items():
        peers = [] if options.no_peers else list(filter(_is_usable, board.peers))
        print(f"{name}\n\n{table(board, [PRODUCT, *peers])}\n", flush=True)


def _is_usable(tool: Tool) -> bool:
    if not tool.is_installed:
        print(f"{tool.name} is left out: install the `benchmarks` extra.", file=sys.stderr)
    return tool.is_installed


def table(board: Board, tools: list[Tool]) -> str:
    figures = {}
    for tool in tools:
        # Some of the corpora's files make `ast` warn of their escapes.
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
            figures[tool.name] = board.measure(tool, Path(scratch))
    columns = list(figures[tools[0].name])
    rows = [["Tool", *columns], ["---", *["--:"] * len(columns)]]
    rows += [[name, *(f"{each[key]:.1f}" for key in columns)] for name, each in figures.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    main()
