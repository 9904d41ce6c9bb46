"""Functions and classes, and the TypeScript declarations that are lowered as classes."""

from codeoptix_core.languages.javascript.annotations import annotation_of, lower_type
from codeoptix_core.languages.javascript.expressions import named_after, property_key
from codeoptix_core.languages.lowering import (
    ExpressionHandlers,
    Lowering,
    StatementHandlers,
    Syntax,
    parts,
)
from codeoptix_core.languages.tree import (
    Assign,
    Attribute,
    Class,
    Const,
    Function,
    Name,
    Node,
    Parameter,
    Return,
    Unary,
)

# A method's modifiers become the decorators that Python uses for the same thing.
_MODIFIERS = {
    "get": "property",
    "set": "setter",
    "static": "staticmethod",
    "abstract": "abstractmethod",
}
_FIELDS = {"field_definition", "public_field_definition", "property_signature", "enum_assignment"}
_METHODS = {"method_definition", "abstract_method_signature"}


def decorators_of(lowering: Lowering, node: Syntax) -> list[Node]:
    return [lowering.expression(child) for child in node.children_by_field_name("decorator")]


def _name_of(lowering: Lowering, node: Syntax) -> str:
    name = node.child_by_field_name("name") or node.child_by_field_name("property")
    if name is None:
        return ""
    key = property_key(lowering, name, node)
    return str(key.value) if type(key) is Const else lowering.text(name)


def _own_start(node: Syntax) -> int:
    own = (child for child in node.children if child.type not in ("decorator", "comment"))
    return next(own, node).start_byte


def _function(lowering: Lowering, node: Syntax) -> Function:
    function = Function(_own_start(node), node.end_byte, _name_of(lowering, node), [], [], [])
    for child in node.children:
        kind = child.type
        if kind == "formal_parameters":
            function.parameters = [_parameter(lowering, item) for item in parts(child)]
            if function.name == "constructor":
                function.body = _parameter_properties(lowering, child)
        elif kind == "async":
            function.is_async = True
        elif kind == "decorator":
            function.decorators.append(lowering.expression(child))
        elif kind in _MODIFIERS:
            function.decorators.append(Name(*child.byte_range, _MODIFIERS[kind]))
    if only := node.child_by_field_name("parameter"):
        function.parameters = [_parameter(lowering, only)]
    function.returns = annotation_of(lowering, node, "return_type")
    if (body := node.child_by_field_name("body")) and body.type == "statement_block":
        function.body += lowering.block(body)
    elif body:
        function.body.append(Return(*body.byte_range, lowering.expression(body)))
    return function


def _parameter(lowering: Lowering, node: Syntax) -> Parameter:
    parameter = Parameter(node.start_byte, node.end_byte, "")
    if node.type in ("required_parameter", "optional_parameter"):
        target = lowering.field(node, "pattern")
        parameter.annotation = annotation_of(lowering, node)
        parameter.default = lowering.optional(node, "value") or _implied_default(lowering, node)
    elif node.type == "assignment_pattern":
        target, parameter.default = lowering.field(node, "left"), lowering.field(node, "right")
    else:
        target = lowering.expression(node)
    if type(target) is Unary:
        parameter.kind, target = "*", target.operand
    if type(target) is Name:
        parameter.name = target.id
    else:
        parameter.pattern = target
    return parameter


def _implied_default(lowering: Lowering, node: Syntax) -> Node | None:
    """Read `@Body() item` as FastAPI's `item = Body()`, and `item?` as `item = None`."""
    if decorators := decorators_of(lowering, node):
        return decorators[0]
    return Const(node.end_byte, node.end_byte, None) if node.type == "optional_parameter" else None


def _parameter_properties(lowering: Lowering, parameters: Syntax) -> list[Node]:
    """Spell out the `this.db = db` that `constructor(private db: Db)` stands for."""
    assignments: list[Node] = []
    for node in parts(parameters):
        if any(child.type in ("accessibility_modifier", "readonly") for child in node.children):
            start, end = node.byte_range
            name = lowering.text(node.child_by_field_name("pattern"))
            target = Attribute(start, end, Name(start, start, "this"), name)
            annotation = annotation_of(lowering, node)
            assignments.append(
                Assign(start, end, [target], Name(start, end, name), None, annotation)
            )
    return assignments


def _class(lowering: Lowering, node: Syntax) -> Class:
    decorators = decorators_of(lowering, node)
    bases = [base for child in parts(node) for base in _bases(lowering, child)]
    body = _members(lowering, node.child_by_field_name("body"))
    return Class(_own_start(node), node.end_byte, _name_of(lowering, node), decorators, bases, body)


def _bases(lowering: Lowering, node: Syntax) -> list[Node]:
    if node.type == "extends_type_clause":
        return [lower_type(lowering, base) for base in parts(node)]
    if node.type != "class_heritage":
        return []
    return [
        lowering.field(base, "value")
        if base.type == "extends_clause"
        else lowering.expression(base)
        for base in parts(node)
        if base.type != "implements_clause"
    ]


def _members(lowering: Lowering, body: Syntax | None) -> list[Node]:
    members: list[Node] = []
    decorators: list[Node] = []  # In TypeScript those of a method stand beside it, not inside.
    for node in parts(body):
        kind = node.type
        if kind == "decorator":
            decorators.append(lowering.expression(node))
        elif kind in _METHODS:
            method = _function(lowering, node)
            method.decorators[:0], decorators = decorators, []
            members.append(method)
        elif kind in _FIELDS:
            members += [*decorators_of(lowering, node), _field(lowering, node)]
        elif kind == "property_identifier":  # A member of an enum that has no value.
            members.append(Assign(*node.byte_range, [lowering.expression(node)], None))
        elif kind == "class_static_block":
            members += lowering.statement(node.child_by_field_name("body"))
        elif node.is_error:
            members += lowering.statement(node)
    return members


def _field(lowering: Lowering, node: Syntax) -> Node:
    start, end = _own_start(node), node.end_byte
    target = Name(start, start, _name_of(lowering, node))
    value = lowering.optional(node, "value")
    annotation = annotation_of(lowering, node)
    return Assign(start, end, [target], value and named_after(target, value), None, annotation)


def _interface(lowering: Lowering, node: Syntax) -> Node:
    """Lower an interface or a type alias. Its methods are abstract, so they are no stubs."""
    interface = _class(lowering, node)
    shape = node.child_by_field_name("body") or node.child_by_field_name("value")
    if shape is None or shape.type not in ("interface_body", "object_type"):
        interface.bases += [lower_type(lowering, shape)] if shape else []
        return interface
    interface.body = []
    for member in parts(shape):
        if member.type == "property_signature":
            interface.body.append(_field(lowering, member))
        elif member.type == "method_signature":
            method = _function(lowering, member)
            method.decorators.append(Name(method.start, method.start, _MODIFIERS["abstract"]))
            interface.body.append(method)
    return interface


def _namespace(lowering: Lowering, node: Syntax) -> Node:
    body: list[Node] = []
    for child in parts(node.child_by_field_name("body")):
        # What a namespace exports, the file does not.
        body += lowering.statement(child.child_by_field_name("declaration") or child)
    return Class(node.start_byte, node.end_byte, _name_of(lowering, node), [], [], body)


EXPRESSIONS: ExpressionHandlers = {
    "arrow_function": _function,
    "function_declaration": _function,
    "function_expression": _function,
    "generator_function": _function,
    "generator_function_declaration": _function,
    "method_definition": _function,
    "abstract_class_declaration": _class,
    "class": _class,
    "class_declaration": _class,
    "enum_declaration": _class,
    "interface_declaration": _interface,
    "type_alias_declaration": _interface,
    "internal_module": _namespace,
    "module": _namespace,
}
# Overloads and `declare` describe code that stands elsewhere.
STATEMENTS: StatementHandlers = dict.fromkeys(
    ("ambient_declaration", "function_signature"), lambda lowering, node: []
)
