import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codeoptix_core.model.masking import HIDDEN, Mask
from tests.secrets.searching import KEY_BEGIN, KEY_END, KEY_LINES, secrets_in


def masked(path, text):
    return Mask(secrets_in(path, text)).source(path, text).replace(HIDDEN, "§")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("id_rsa", "\n".join([KEY_BEGIN, *KEY_LINES, KEY_END])),
        ("id_rsa", "\n".join([KEY_BEGIN, *KEY_LINES[:2]])),
        ("key.json", json.dumps({"private_key": "\n".join([KEY_BEGIN, *KEY_LINES, KEY_END])})),
        ("key.yaml", "key: |\n  " + "\n  ".join([KEY_BEGIN, *KEY_LINES, KEY_END])),
        ("key.py", 'K = (\n b"' + '\\n"\n b"'.join([KEY_BEGIN, *KEY_LINES, KEY_END]) + '")'),
        ("key.js", "k = '" + "\\n' +\n '".join([KEY_BEGIN, *KEY_LINES, KEY_END]) + "'"),
    ],
)
def test_no_line_of_a_private_key_is_left(path, text):
    shown = masked(path, text)
    assert not [line for line in KEY_LINES if line[:12] in shown]
    assert shown.count("\n") == text.count("\n")
    assert KEY_BEGIN in shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('password = "k9\\x41\\tz-made-up"  # k9A\\tz-made-up', 'password = "§"  # §'),
        ('password = ("k9-made-up-"\n            "Zq")', 'password = ("§"\n            "§")'),
        ('password = "k9-" + "made-up"', 'password = "§"'),
        ('password = """k9-made\n-up-Zq-77"""', 'password = """§\n§"""'),
        ('password = "letmein"\nlog("try letmein")', 'password = "§"\nlog("try §")'),
    ],
)
def test_a_value_is_hidden_however_it_is_written(text, shown):
    assert masked("app.py", text) == shown


@pytest.mark.parametrize(
    ("path", "text", "shown"),
    [
        (
            "app.py",
            'admin_password = "admin"\nif role == "admin": admin.show()',
            'admin_password = "§"\nif role == "admin": admin.show()',
        ),
        (
            "app.py",
            'password = "password"\nlogin(password=password, field=form["password"])',
            'password = "§"\nlogin(password=password, field=form["password"])',
        ),
        ("app.py", 'smtp.login(admin, "admin")', 'smtp.login(admin, "§")'),
        (
            "compose.yaml",
            "image: postgres\npassword: postgres\nurl: postgres://shop:postgres@db",
            "image: postgres\npassword: §\nurl: postgres://shop:§@db",
        ),
        ("compose.yaml", "password: password", "password: §"),
        ("Dockerfile", "ENV DB_PASSWORD root\nUSER root", "ENV DB_PASSWORD §\nUSER root"),
        (
            "tests/test_app.py",
            'login(password="invalid")\nassert "invalid" in error',
            'login(password="§")\nassert "invalid" in error',
        ),
    ],
)
def test_an_everyday_word_is_hidden_only_as_a_credential(path, text, shown):
    assert masked(path, text) == shown


def test_an_everyday_word_is_hidden_in_a_message_that_gives_it_away():
    mask = Mask(secrets_in("app.py", 'password = "admin"'))
    assert mask.text("The admin signs in with password: admin.") == (
        f"The admin signs in with password: {HIDDEN}."
    )


def test_a_password_from_a_url_is_hidden_when_decoded():
    mask = Mask(secrets_in(".env", "URL=postgres://shop:k9%40made%2Fup@db/shop"))
    assert mask.text("Set it to k9@made/up") == f"Set it to {HIDDEN}"


def test_text_with_a_lone_surrogate_is_masked():
    mask = Mask(secrets_in("app.py", 'password = "k9-made-up"'))
    assert mask.text("\ud800 k9-made-up") == f"\ud800 {HIDDEN}"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(categories=["L", "N"], include_characters="\"'\\@/#&!"), max_size=12))
def test_no_spelling_of_a_value_survives(middle):
    value = f"k9{middle}Zq7"
    mask = Mask(secrets_in("app.py", f"password = {value!r}"))
    for spelling in (value, repr(value), json.dumps(value), quote(value, safe="")):
        assert mask.source("plan.md", f"Use {spelling}").strip("Use '\"") == HIDDEN
