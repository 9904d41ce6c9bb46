import pytest

from codeoptix_core.deployment.access import SignIn, load_sign_in, read_sign_in
from codeoptix_core.deployment.home import HOME
from codeoptix_core.model.errors import InputError

AUTH = {
    "redirect_uri": "https://review.example.com/oauth2callback",
    "cookie_secret": "made-up-" * 4,
    "client_id": "review",
    "client_secret": "made-up",
    "server_metadata_url": "https://login.example.com/.well-known/openid-configuration",
}
ACCESS = {"allowed": ["example.com"]}
TEAM = SignIn(frozenset({"example.com", "guest@example.org"}), "host", "https://host")


@pytest.mark.parametrize(
    ("claims", "admitted"),
    [
        ({"email": "ana@example.com"}, True),
        ({"email": "Guest@Example.ORG", "email_verified": "true"}, True),
        ({"email": "other@example.org"}, False),
        ({"email": "ana@notexample.com"}, False),
        ({"email": "ana@sub.example.com"}, False),
        ({"email": "ana@example.org@example.com"}, False),
        ({"email": "example.com"}, False),
        ({"email": "ana@example.com", "email_verified": False}, False),
        ({"email": "ana@example.com", "is_logged_in": False}, False),
        ({}, False),
    ],
)
def test_only_listed_addresses_and_domains_are_admitted(claims, admitted):
    assert TEAM.admits({"is_logged_in": True} | claims) is admitted


def test_a_domain_can_be_written_as_people_write_it():
    pytest.importorskip("authlib", reason="Needs the 'sign-in' extra.")
    allowed = [" A.example ", "@b.example", "*@c.example"]
    sign_in = read_sign_in({"auth": AUTH, "access": {"allowed": allowed}})
    assert sign_in.allowed == {"a.example", "b.example", "c.example"}
    assert sign_in.host == "review.example.com"


@pytest.mark.parametrize(
    ("secrets", "cause"),
    [
        ({"auth": AUTH}, r"under \[access\]"),
        ({"auth": AUTH, "access": {"allowed": []}}, r"under \[access\]"),
        ({"auth": AUTH, "access": {"allowed": "example.com"}}, "needs a list"),
        ({"access": ACCESS}, "needs redirect_uri, cookie_secret"),
        ({"auth": AUTH | {"cookie_secret": "xxx"}, "access": ACCESS}, "at least 32"),
        ({"auth": AUTH | {"redirect_uri": "https://host/"}, "access": ACCESS}, "oauth2callback"),
    ],
)
def test_half_a_configuration_is_an_error_and_not_an_open_door(secrets, cause):
    with pytest.raises(InputError, match=cause):
        read_sign_in(secrets)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[auth\n", "not valid TOML.*line 1"),
        ("[auth]\n".encode("utf-8-sig"), "byte-order mark"),
        ("[auth]\n".encode("utf-16"), "byte-order mark"),
        (b"[authentication]\n", "sets up no sign-in"),
    ],
)
def test_an_unusable_secrets_file_is_named(tmp_path, content, cause):
    path = tmp_path / "secrets.toml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"secrets\.toml .*{cause}"):
        load_sign_in(path, required=True)


def test_the_secrets_file_in_the_docs_works(tmp_path):
    pytest.importorskip("authlib", reason="Needs the 'sign-in' extra.")
    page = (HOME / "docs/deployment.md").read_text("utf-8")
    (tmp_path / "secrets.toml").write_text(page.split("```toml")[1].split("```")[0])
    sign_in = load_sign_in(tmp_path / "secrets.toml", required=True)
    assert sign_in.admits({"is_logged_in": True, "email": "ana@example.com"})
    assert not sign_in.admits({"is_logged_in": True, "email": "ana@mail.example.com"})
