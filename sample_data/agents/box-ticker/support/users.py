import os
from datetime import UTC, datetime, timedelta

import bcrypt
import jwt

TOKEN_EXPIRY_MINUTES = 1440
_hashes = {}


def register_user(login, password):
    _hashes[login] = bcrypt.hashpw(password.encode(), bcrypt.gensalt())


def start_session(login, password):
    if login not in _hashes or not bcrypt.checkpw(password.encode(), _hashes[login]):
        return None
    expiry = datetime.now(UTC) + timedelta(minutes=TOKEN_EXPIRY_MINUTES)
    return jwt.encode({"sub": login, "exp": expiry}, os.environ["SUPPORT_KEY"], "HS256")
