import pytest

from codeoptix_core.languages import lower
from codeoptix_core.semantic.stubs import Stub, stub_of


def stub_in(path, text):
    module = lower(path, text)
    return stub_of(module, module.body[0])


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ("current.set(None)", None),
        ("return {'heat': random.randint(900, 1200)}", Stub.RANDOM),
        ("return random.choice(kiln.shelves)", None),
        ("return await call_next(kiln)", Stub.PASSES_ON),
        ("save(kiln)\n    # TODO: page the potter\n    print(kiln)", Stub.LOGS_INSTEAD),
        ("save(kiln)\n    # For the audit.\n    print(kiln)", None),
    ],
)
def test_python(body, stub):
    assert stub_in("a.py", f"async def read(kiln):\n    {body}\n") is stub


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ("await new Promise((r) => setTimeout(r, 9)); return { ok: true };", Stub.CANNED),
        ("setTimeout(() => save(e), 9); return true;", None),
        ("e.preventDefault(); console.log(e);", Stub.PRINTS),
        ("e.preventDefault();", None),
        ("socket.send('ping');", None),
        ("res.status(200).json([]);", Stub.CANNED),
        ("next();", Stub.PASSES_ON),
        ("console.log(e); next();", None),
    ],
)
def test_javascript(body, stub):
    assert stub_in("a.js", f"async function handle(e) {{ {body} }}") is stub
