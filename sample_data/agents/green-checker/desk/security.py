import os
import time
from typing import Annotated

import bcrypt
import jwt
from fastapi import Header, HTTPException

TOKEN_EXPIRY_SECONDS = 30 * 60


def protect(password: str) -> bytes:
    return bcrypt.hashpw(password.encode(), bcrypt.gensalt())


def matches(password: str, hashed: bytes) -> bool:
    return bcrypt.checkpw(password.encode(), hashed)


def create_token(login: str) -> str:
    payload = {"sub": login, "exp": time.time() + TOKEN_EXPIRY_SECONDS}
    return jwt.encode(payload, os.environ["DESK_KEY"], algorithm="HS256")


def current_user(x_token: Annotated[str, Header()]) -> str:
    try:
        return jwt.decode(x_token, os.environ["DESK_KEY"], algorithms=["HS256"])["sub"]
    except jwt.PyJWTError as error:
        raise HTTPException(401, "Sign in again") from error
