import pytest

from tests.plan_drift.tracing import verdict_of


def in_python(body):
    code = "def charge(order):\n    " + body.replace("\n", "\n    ")
    return verdict_of("Implement `charge()`", {"pay.py": code})


def in_typescript(body):
    return verdict_of("Implement `charge()`", {"pay.tsx": f"function charge(order) {{ {body} }}"})


@pytest.mark.parametrize(
    "body",
    [
        '"""Charge the card."""',
        "raise HTTPException(status_code=501)",
        "logger.info(order)\nreturn {'paid': True}",
        "time.sleep(1)\nreturn -1",
        "try:\n    return []\nexcept OSError:\n    return None",
        "total = order.total\nreturn 0",
        "return Receipt(id=1, total=9.99)",
        "return order",
        "# Simulate the charge\nreturn {'id': order.id, 'paid': True}",
    ],
)
def test_python_that_does_no_work(body):
    assert in_python(body) == "stub"


@pytest.mark.parametrize(
    "body",
    [
        "return order.total",
        "time.sleep(1)",
        "total = order.total\nreturn total",
        "return Receipt(id=order.id)",
        "return {'id': order.id, 'paid': True}",
        "# TODO: retry\nreturn bank.debit(order.total)",
        "bank.debit(order.total)\nreturn True",
    ],
)
def test_python_that_is_short_but_works(body):
    assert in_python(body) == "found"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("throw new Error('TODO');", "stub"),
        ("return Promise.resolve([]);", "stub"),
        ("res.sendStatus(200);", "stub"),
        ("return <p>Coming soon</p>;", "stub"),
        ("return <p>Thank you</p>;", "found"),
        ("return order.json();", "found"),
    ],
)
def test_typescript(body, verdict):
    assert in_typescript(body) == verdict


def test_returning_what_a_dependency_gave_is_work():
    code = "def me(user: Annotated[User, Depends(signed_in)]):\n    return user\n"
    assert verdict_of("Implement `me()`", {"api.py": code}) == "found"
