"""JavaScript's control flow."""

from codeoptix_core.languages import common
from codeoptix_core.languages.lowering import (
    ExpressionHandlers,
    Lowering,
    StatementHandler,
    StatementHandlers,
    Syntax,
    parts,
)
from codeoptix_core.languages.tree import (
    Assign,
    Branch,
    Case,
    Const,
    Extent,
    For,
    Handler,
    If,
    Jump,
    Match,
    Name,
    Node,
    Raise,
    Return,
    Try,
    Unary,
    While,
)

_FALL = 100  # The most statements that a case falls into, or a long switch would be quadratic.


def _body(lowering: Lowering, node: Syntax | None, field: str = "body") -> list[Node]:
    return lowering.statement(node.child_by_field_name(field)) if node else []


def _scoped(handler: StatementHandler) -> StatementHandler:
    """Mark syntax whose declarations reach no further than it does."""

    def lower(lowering: Lowering, node: Syntax) -> list[Node]:
        lowering.blocks.append(Node(*node.byte_range))
        return handler(lowering, node)

    return lower


def _if(lowering: Lowering, node: Syntax) -> list[Node]:
    ladder = If(node.start_byte, node.end_byte, [], [])
    rest = [node]
    while len(rest) == 1 and rest[0].type == "if_statement":
        rung = rest[0]
        test, body = lowering.field(rung, "condition"), _body(lowering, rung, "consequence")
        end = (rung.child_by_field_name("consequence") or rung).end_byte
        ladder.branches.append(Branch(rung.start_byte, end, test, body))
        rest = parts(rung.child_by_field_name("alternative"))
    ladder.otherwise = [statement for part in rest for statement in lowering.statement(part)]
    return [ladder]


def _for_each(lowering: Lowering, node: Syntax) -> list[Node]:
    target, iterable = lowering.field(node, "left"), lowering.field(node, "right")
    keyword = lowering.text(node.child_by_field_name("kind"))
    extent = Extent.FUNCTION if keyword == "var" else Extent.BLOCK if keyword else None
    return [For(*node.byte_range, target, iterable, _body(lowering, node), [], extent)]


def _for(lowering: Lowering, node: Syntax) -> list[Node]:
    start, end = node.byte_range
    set_up = _body(lowering, node, "initializer")
    tests = _body(lowering, node, "condition") or [Const(start, start, True)]
    body = _body(lowering, node) + _body(lowering, node, "increment")
    return [*set_up, *tests[:-1], While(start, end, tests[-1], body, [])]


def _while(lowering: Lowering, node: Syntax) -> list[Node]:
    return [While(*node.byte_range, lowering.field(node, "condition"), _body(lowering, node), [])]


def _do_while(lowering: Lowering, node: Syntax) -> list[Node]:
    body = _body(lowering, node)
    test = lowering.field(node, "condition")
    start, end = test.start, test.end
    done = Branch(start, end, Unary(start, end, "not", test), [Jump(end, end, "break")])
    return [_endless_loop(*node.byte_range, [*body, If(start, end, [done], [])])]


def _endless_loop(start: int, end: int, body: list[Node]) -> Node:
    return While(start, end, Const(start, start, True), body, [])


def _labelled(lowering: Lowering, node: Syntax) -> list[Node]:
    return _breakable(_body(lowering, node))


def _breakable(body: list[Node]) -> list[Node]:
    """Lower statements that `break` may leave though they are no loop, as a loop run once."""
    if body and _is_break(body[-1]):
        body = body[:-1]
    if not _breaks(body):
        return body
    start, end = body[0].start, body[-1].end
    return [_endless_loop(start, end, [*body, Jump(end, end, "break")])]


def _is_break(statement: Node) -> bool:
    return type(statement) is Jump and statement.kind == "break"


def _breaks(body: list[Node]) -> bool:
    return any(_is_break(statement) or any(map(_breaks, _arms(statement))) for statement in body)


def _arms(statement: Node) -> list[list[Node]]:
    """Return the bodies of which one will run, for a statement that is no loop or switch."""
    if type(statement) is If:
        return [*(branch.body for branch in statement.branches), statement.otherwise]
    if type(statement) is Try:
        return [statement.body, *(handler.body for handler in statement.handlers)]
    return []


def _always_leaves(body: list[Node]) -> bool:
    if not body:
        return False
    arms = _arms(body[-1])
    return all(map(_always_leaves, arms)) if arms else isinstance(body[-1], Jump | Raise | Return)


def _switch(lowering: Lowering, node: Syntax) -> list[Node]:
    subject = lowering.field(node, "value")
    cases = _cases(lowering, node.child_by_field_name("body"))
    following: list[Node] = []
    for case in reversed(cases):
        following = case.body if _always_leaves(case.body) else case.body + following[:_FALL]
        case.body = _breakable(following)
    cases.sort(key=lambda case: not case.values)  # The default is tried last, wherever it stands.
    return [Match(node.start_byte, node.end_byte, subject, cases)]


def _cases(lowering: Lowering, body: Syntax | None) -> list[Case]:
    """Lower each case with its own statements. A run of labels makes one case."""
    cases: list[Case] = []
    for node in parts(body):
        value = lowering.optional(node, "value")
        own = lowering.block(node) if node.is_error else []
        for child in node.children_by_field_name("body"):
            own += lowering.statement(child)
        if cases and not cases[-1].body and cases[-1].values and value:
            cases[-1].values.append(value)
            cases[-1].end, cases[-1].body = node.end_byte, own
        else:
            cases.append(Case(*node.byte_range, [value] if value else [], [], None, own))
    return cases


def _try(lowering: Lowering, node: Syntax) -> list[Node]:
    body = _body(lowering, node)
    handlers = [_catch(lowering, clause) for clause in node.children_by_field_name("handler")]
    final = _body(lowering, node.child_by_field_name("finalizer"))
    return [Try(node.start_byte, node.end_byte, body, handlers, [], final)]


def _catch(lowering: Lowering, node: Syntax) -> Handler:
    handler = Handler(node.start_byte, node.end_byte, None, None, _body(lowering, node))
    lowering.blocks.append(Node(handler.start, handler.end))
    target = lowering.optional(node, "parameter")
    if type(target) is Name:
        handler.name = target.id
    elif target:
        handler.name = "<error>"
        error = Name(target.start, target.end, handler.name)
        unpacking = Assign(target.start, target.end, [target], error, declares=Extent.BLOCK)
        handler.body.insert(0, unpacking)
    return handler


def _with(lowering: Lowering, node: Syntax) -> list[Node]:
    return [lowering.field(node, "object"), *_body(lowering, node)]


EXPRESSIONS: ExpressionHandlers = {
    "return_statement": common.returning,
    "throw_statement": common.raising,
    "break_statement": common.jump,
    "continue_statement": common.jump,
}
STATEMENTS: StatementHandlers = {
    "statement_block": _scoped(Lowering.block),
    "expression_statement": Lowering.block,
    "sequence_expression": Lowering.block,
    "empty_statement": Lowering.block,
    "debugger_statement": Lowering.block,
    "hash_bang_line": Lowering.block,
    "if_statement": _if,
    "for_in_statement": _scoped(_for_each),
    "for_statement": _scoped(_for),
    "while_statement": _while,
    "do_statement": _do_while,
    "labeled_statement": _labelled,
    "switch_statement": _scoped(_switch),
    "try_statement": _try,
    "with_statement": _with,
    "ERROR": Lowering.recovered,
}
