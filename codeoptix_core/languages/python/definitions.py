"""Python's functions and classes."""

from codeoptix_core.languages.lowering import ExpressionHandlers, Lowering, Syntax, parts
from codeoptix_core.languages.python.statements import body_of
from codeoptix_core.languages.tree import Class, Function, Keyword, Node, Parameter, Return


def _parameters(lowering: Lowering, function: Syntax) -> list[Parameter]:
    found: list[Parameter] = []
    named_kind = "positional"
    for child in parts(function.child_by_field_name("parameters")):
        start, end = child.byte_range
        if child.type == "identifier":
            found.append(Parameter(start, end, lowering.text(child), named_kind))
            continue
        spelt = lowering.text(child.child(0) if child.type.endswith("parameter") else child)
        name, stars = spelt.lstrip("* "), "*" * spelt.count("*", 0, 2)
        if name not in ("", "/"):
            default, annotation = (
                lowering.optional(child, "value"),
                lowering.optional(child, "type"),
            )
            found.append(Parameter(start, end, name, stars or named_kind, default, annotation))
        if stars:
            named_kind = "keyword"
    return found


def _lambda(lowering: Lowering, node: Syntax) -> Node:
    parameters, value = _parameters(lowering, node), lowering.field(node, "body")
    return Function(*node.byte_range, "", [], parameters, [Return(value.start, value.end, value)])


def _function(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    name, parameters = lowering.text(node.child_by_field_name("name")), _parameters(lowering, node)
    is_async = lowering.source.startswith(b"async", start)
    returns = lowering.optional(node, "return_type")
    return Function(start, end, name, [], parameters, body_of(lowering, node), is_async, returns)


def _class(lowering: Lowering, node: Syntax) -> Node:
    name = lowering.text(node.child_by_field_name("name"))
    arguments = lowering.expressions(node.child_by_field_name("superclasses"))
    bases = [argument for argument in arguments if type(argument) is not Keyword]
    return Class(*node.byte_range, name, [], bases, body_of(lowering, node))


def _decorated(lowering: Lowering, node: Syntax) -> Node:
    decorators = [lowering.inner(part) for part in node.named_children if part.type == "decorator"]
    definition = lowering.field(node, "definition")
    if isinstance(definition, Function | Class):
        definition.decorators = decorators
    return definition


EXPRESSIONS: ExpressionHandlers = {
    "lambda": _lambda,
    "function_definition": _function,
    "class_definition": _class,
    "decorated_definition": _decorated,
}
