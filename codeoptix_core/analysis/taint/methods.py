"""Guesses what a call on an object of unknown class runs, if few methods have that name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.program import Program
from codeoptix_core.analysis.taint.targets import Routine
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.model.source import Role

_PYTHON_METHOD = re.compile(r"def (\w+)\(\s*(?:self|cls)\b")
_SCRIPT_METHOD = re.compile(
    r"(?:\n[ \t]+(?:async |static |public |private )*|(?:this|prototype)\.)"
    r"(\w+)(?: ?\(.*[{,(]$| = (?:async|function|\(|\w+ =>))",
    re.M,
)
_MAX_GUESSES = 3


class MethodIndex:
    def __init__(
        self, program: Program, classes: Callable[[Module], Mapping[Node, Definition]]
    ) -> None:
        self._program = program
        self._classes = classes

    def named(self, name: str, is_python: bool) -> list[Routine]:
        paths = self._files_by_method.get((name, is_python), [])
        if len(paths) > _MAX_GUESSES:
            return []
        modules = filter(None, map(self._program.module, paths))
        found = [method for module in modules for method in self._methods(module, name)]
        return found if len(found) <= _MAX_GUESSES else []

    @cached_property
    def _files_by_method(self) -> dict[tuple[str, bool], list[str]]:
        """Read from the text, so that only the files that are asked for need parsing."""
        found = defaultdict(list)
        for path, file in self._program.files.items():
            if file.role is Role.CODE and file.is_analysed:
                is_python = file.language == "python"
                method = _PYTHON_METHOD if is_python else _SCRIPT_METHOD
                for name in set(method.findall(file.text)):
                    found[name, is_python].append(path)
        return found

    def _methods(self, module: Module, name: str) -> Iterator[Routine]:
        for owner in self._classes(module).values():
            member = owner.members.get(name)
            if member and type(member.node) is tree.Function:
                yield Routine(module, member.node, owner)
        for node in walk(module.body) if module.language != "python" else ():
            match node:
                case tree.Assign(
                    targets=[tree.Attribute() as target], value=tree.Function() as function
                ) if target.attr == name and last_name(target.value) in ("this", "prototype"):
                    yield Routine(module, function)
