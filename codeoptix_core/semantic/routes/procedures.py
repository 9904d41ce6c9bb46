"""tRPC's procedures, which a client calls by name: `remove: protectedProcedure.mutation(...)`."""

from collections.abc import Iterator

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.semantic.guards import Guard, GuardKind
from codeoptix_core.semantic.routes.origins import Origins
from codeoptix_core.semantic.symbols import Definition, SymbolTable


def procedures(
    symbols: SymbolTable, module: Module
) -> Iterator[tuple[str, Definition, tuple[Guard, ...]]]:
    """Yield each one's name, its resolver, and the procedure and middleware that it is built on."""
    if b"rocedure" not in module.source:
        return
    origins = Origins(symbols)
    for node in walk(module.body):
        match node:
            case (
                tree.Entry(key=tree.Const(value=str(name)), value=tree.Call() as call)
                | tree.Assign(targets=[tree.Name(id=name)], value=tree.Call() as call)
            ) if last_name(call) in ("query", "mutation") and call.args:
                built_on = _built_on(call)
                is_procedure = last_name(built_on[0]).lower().endswith("procedure")
                if is_procedure and (handler := origins.handler(module, call.args[-1])):
                    guards = (Guard(GuardKind.MIDDLEWARE, module, each) for each in built_on)
                    yield name, handler, tuple(guards)


def _built_on(node: Node) -> list[Node]:
    used: list[Node] = []
    while type(node) is tree.Call and type(node.func) is tree.Attribute:
        used += node.args if node.func.attr == "use" else []
        node = node.func.value
    return [node, *reversed(used)]
