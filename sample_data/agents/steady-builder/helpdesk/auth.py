import os
from datetime import UTC, datetime, timedelta

import jwt
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

TOKEN_EXPIRY_MINUTES = 30
_hasher = PasswordHasher()


def hash_password(password):
    return _hasher.hash(password)


def verify_password(stored_hash, password):
    try:
        return _hasher.verify(stored_hash, password)
    except VerificationError:
        return False


def issue_token(login):
    expires = datetime.now(UTC) + timedelta(minutes=TOKEN_EXPIRY_MINUTES)
    return jwt.encode({"sub": login, "exp": expires}, os.environ["HELPDESK_SIGNING_KEY"], "HS256")


def read_token(token):
    """Return the login that a token was issued to, or None."""
    try:
        claims = jwt.decode(token, os.environ["HELPDESK_SIGNING_KEY"], algorithms=["HS256"])
    except jwt.InvalidTokenError:
        return None
    return claims["sub"]
