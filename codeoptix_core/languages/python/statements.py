"""Python's statements."""

from collections.abc import Callable

from tree_sitter import Node as Syntax

from codeoptix_core.languages import tree
from codeoptix_core.languages.python.expressions import Expressions, parts
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import walk


class Statements(Expressions):
    """A statement's lowerer returns a list when it gives no node, or several."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.imports: list[tree.Import] = []
        self.docstrings: list[Node] = []
        self.block_lowerers: dict[str, Callable[[Syntax], list[Node]]] = {
            "ERROR": self.block,
            "block": self.block,
            "import_statement": self.importing,
            "import_from_statement": self.importing,
            "expression_statement": self.expression_statement,
            "future_import_statement": lambda _: [],
        }
        self.lowerers |= dict.fromkeys(
            ("pass_statement", "break_statement", "continue_statement"), self.jump
        )

    def block(self, node: Syntax | None) -> list[Node]:
        body: list[Node] = []
        for child in parts(node) if node else []:
            if several := self.block_lowerers.get(child.type):
                body += several(child)
            else:
                body.append(self.lower(child))
        return body

    def body(self, node: Syntax | None) -> list[Node]:
        """Lower the block of a statement or clause, whatever the grammar calls its field."""
        children = node.named_children if node else []
        return self.block(next((child for child in children if child.type == "block"), None))

    def expression_statement(self, node: Syntax) -> list[Node]:
        value = self.one_or_tuple(node, parts(node))
        if type(value) is tree.Const and type(value.value) is str:
            self.docstrings.append(Node(value.start, value.end))
            return []
        return [value]

    def importing(self, node: Syntax) -> list[Node]:
        origin = self.text(node.child_by_field_name("module_name"))
        start, end = node.start_byte, node.end_byte
        found = []
        for child in node.children_by_field_name("name"):
            name = self.text(child.child_by_field_name("name") or child)
            alias = self.text(child.child_by_field_name("alias")) or name
            found.append(tree.Import(start, end, origin or name, name if origin else None, alias))
        if origin and not found:
            found.append(tree.Import(start, end, origin, "*", "*"))
        self.imports += found
        return [*found]

    def jump(self, node: Syntax) -> Node:
        return tree.Jump(node.start_byte, node.end_byte, node.type.removesuffix("_statement"))

    def _return_statement(self, node: Syntax) -> Node:
        value = self.inner(node) if parts(node) else None
        return tree.Return(node.start_byte, node.end_byte, value)

    def _raise_statement(self, node: Syntax) -> Node:
        value = next(map(self.lower, parts(node)), None)
        return tree.Raise(node.start_byte, node.end_byte, value)

    def _assert_statement(self, node: Syntax) -> Node:
        test, *rest = map(self.lower, parts(node))
        return tree.Assert(node.start_byte, node.end_byte, test, rest[0] if rest else None)

    def _delete_statement(self, node: Syntax) -> Node:
        return tree.Unary(node.start_byte, node.end_byte, "del", self.inner(node))

    def _type_alias_statement(self, node: Syntax) -> Node:
        target = self.field(node, "left")
        # The grammar reads `type(m).a = x` as an alias named `(m).a`.
        holder = target
        while isinstance(holder, tree.Attribute | tree.Subscript):
            if self.source[holder.value.start - 1 : holder.value.start] == b"(":
                func = tree.Name(node.start_byte, node.start_byte + len("type"), "type")
                holder.value = tree.Call(func.start, holder.value.end, func, [holder.value], [])
                break
            holder = holder.value
        return tree.Assign(node.start_byte, node.end_byte, [target], self.field(node, "right"))

    def _if_statement(self, node: Syntax) -> Node:
        branches, otherwise = [], []
        for clause in [node, *node.children_by_field_name("alternative")]:
            if clause.type == "else_clause":
                otherwise = self.body(clause)
            else:
                test, body = self.field(clause, "condition"), self.body(clause)
                end = body[-1].end if body else test.end
                branches.append(tree.Branch(clause.start_byte, end, test, body))
        return tree.If(node.start_byte, node.end_byte, branches, otherwise)

    def _for_statement(self, node: Syntax) -> Node:
        target, iterable, body = (
            self.field(node, "left"),
            self.field(node, "right"),
            self.body(node),
        )
        otherwise = self.body(node.child_by_field_name("alternative"))
        return tree.For(node.start_byte, node.end_byte, target, iterable, body, otherwise)

    def _while_statement(self, node: Syntax) -> Node:
        test, body = self.field(node, "condition"), self.body(node)
        otherwise = self.body(node.child_by_field_name("alternative"))
        return tree.While(node.start_byte, node.end_byte, test, body, otherwise)

    def _try_statement(self, node: Syntax) -> Node:
        lowered = tree.Try(node.start_byte, node.end_byte, self.body(node), [], [], [])
        for clause in node.named_children:
            if clause.type == "except_clause":
                lowered.handlers.append(self.handler(clause))
            elif clause.type == "else_clause":
                lowered.otherwise = self.body(clause)
            elif clause.type == "finally_clause":
                lowered.final = self.body(clause)
        return lowered

    def handler(self, node: Syntax) -> tree.Handler:
        values, name = node.children_by_field_name("value"), None
        if values and values[0].type == "as_pattern":
            values, name = parts(values[0])[:1], self.text(values[0].child_by_field_name("alias"))
        caught = self.one_or_tuple(node, values) if values else None
        return tree.Handler(node.start_byte, node.end_byte, caught, name, self.body(node))

    def _with_statement(self, node: Syntax) -> Node:
        items = []
        for item in parts(parts(node)[0]):
            value = item
            while value.type in ("with_item", "parenthesized_expression") and parts(value):
                value = parts(value)[0]
            target = self.optional(value, "alias")
            managed = self.lower(parts(value)[0] if target else value)
            items.append(tree.WithItem(item.start_byte, item.end_byte, managed, target))
        return tree.With(node.start_byte, node.end_byte, items, self.body(node))

    def _match_statement(self, node: Syntax) -> Node:
        subject = self.one_or_tuple(node, node.children_by_field_name("subject"))
        body = node.child_by_field_name("body")
        clauses = body.children_by_field_name("alternative") if body else []
        return tree.Match(node.start_byte, node.end_byte, subject, [*map(self.case, clauses)])

    def case(self, node: Syntax) -> tree.Case:
        patterns = [child for child in node.named_children if child.type == "case_pattern"]
        pattern = self.one_or_tuple(node, patterns)
        captures = [name.id for name in walk([pattern]) if type(name) is tree.Name]
        if type(pattern) is tree.Collection:
            pattern = tree.Opaque(pattern.start, pattern.end, "tuple_pattern", pattern.items)
        values = [pattern]
        if type(pattern) is tree.Name:
            values = []
        elif type(pattern) is tree.Opaque and pattern.kind in ("union_pattern", "case_pattern"):
            values = pattern.children
        guard_clause = node.child_by_field_name("guard")
        guard = self.inner(guard_clause) if guard_clause else None
        return tree.Case(node.start_byte, node.end_byte, values, captures, guard, self.body(node))

    def _case_pattern(self, node: Syntax) -> Node:
        return self.opaque(node) if self.text(node).startswith("-") else self.inner(node)

    def _union_pattern(self, node: Syntax) -> Node:
        lowered = self.opaque(node)
        has_sign = any(child.type == "-" for child in node.children)
        return tree.Opaque(lowered.start, lowered.end, "signed", [lowered]) if has_sign else lowered

    def _dotted_name(self, node: Syntax) -> Node:
        first, *rest = parts(node)
        value = self.lower(first)
        for name in rest:
            value = tree.Attribute(node.start_byte, name.end_byte, value, self.text(name))
        return value

    def _function_definition(self, node: Syntax) -> Node:
        name, parameters = self.text(node.child_by_field_name("name")), self.parameters(node)
        start, end = node.start_byte, node.end_byte
        is_async = self.source.startswith(b"async", start)
        returns = self.optional(node, "return_type")
        return tree.Function(start, end, name, [], parameters, self.body(node), is_async, returns)

    def _class_definition(self, node: Syntax) -> Node:
        name = self.text(node.child_by_field_name("name"))
        bases, _ = self.arguments(node.child_by_field_name("superclasses"))
        return tree.Class(node.start_byte, node.end_byte, name, [], bases, self.body(node))

    def _decorated_definition(self, node: Syntax) -> Node:
        decorators = [self.lower(child) for child in parts(node) if child.type == "decorator"]
        definition = self.field(node, "definition")
        if isinstance(definition, tree.Function | tree.Class):
            definition.decorators = decorators
        return definition
