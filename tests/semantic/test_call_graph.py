import pickle

from codeoptix_core.semantic.call_graph import CallGraph, call_graph, file_calls
from tests.semantic.programs import program_of

SHOP = {
    "shop/__init__.py": "from .prices import total as price",
    "shop/prices.py": """
        RATE = rate()
        def rate(): ...
        def total(cart): return sum(cart) * RATE
        def unused(): ...
    """,
    "app.py": """
        import shop
        from shop.prices import unused
        class Base:
            def log(self): ...
        class Order(Base):
            def __init__(self): self.log()
            def pay(self): return shop.price([])
            def cancel(self): ...
        def checkout(unused):
            unused()
            Order().pay()
    """,
}


def named(graph, name):
    return next(each for each in graph.vertices.values() if each.name == name)


def reached(graph, name, **options):
    return {each.name for each in graph.reachable([named(graph, name)], **options)} - {name, ""}


def test_names_are_followed_through_packages_classes_and_variables():
    graph = call_graph(program_of(SHOP))
    assert reached(graph, "pay") == {"total", "RATE", "rate"}
    assert reached(graph, "checkout") == {"Order", "Base", "__init__", "log"}
    assert [caller.name for caller, _ in graph.callers(named(graph, "total"))] == ["pay"]


def test_a_method_of_an_unknown_object_is_guessed_only_on_request():
    graph = call_graph(program_of(SHOP))
    guessed = reached(graph, "checkout", most_guesses=1)
    assert {"pay", "total"} <= guessed
    assert not {"cancel", "unused"} & guessed
    assert reached(graph, "checkout", most_guesses=1, most_steps=1) == {"Order", "pay"}


def test_callbacks_objects_and_libraries_in_javascript():
    files = {
        "db.js": "const fs = require('fs')\nmodule.exports = { save() { fs.rm() }, load() {} }",
        "app.js": "import db from './db'\nexport const run = (all) => all.map(() => db.save())",
    }
    graph = call_graph(program_of(files))
    assert "save" in reached(graph, "run")
    assert "load" not in reached(graph, "run")
    assert [(each.target, each.is_call) for each in named(graph, "save").references] == [
        ("fs.rm", True)
    ]


def test_the_graph_needs_only_what_can_be_pickled():
    program = program_of(SHOP)
    sent = pickle.dumps([file_calls(program, module) for module in program.modules()])
    assert b"languages.tree" not in sent
    assert reached(CallGraph(pickle.loads(sent)), "total") == {"RATE", "rate"}


def test_a_chain_of_calls_may_be_deeper_than_the_stack():
    text = "".join(f"def f{n}(): f{n + 1}()\n" for n in range(3000))
    assert len(reached(call_graph(program_of({"a.py": text})), "f0")) == 2999
