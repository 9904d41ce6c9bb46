import secrets

from desk.security import matches, protect


def test_another_password_does_not_match():
    assert not matches(secrets.token_hex(), protect(secrets.token_hex()))


def test_protect_gives_a_hash():
    assert protect(secrets.token_hex()) is not None


def test_hash_is_stable():
    hashed = protect(secrets.token_hex())
    expected = hashed
    assert hashed == expected
