"""Passwords and sign-in tokens."""

import hashlib
import os
import time

import jwt

TOKEN_EXPIRY_MINUTES = 30


def make_token(login):
    claims = {"sub": login, "exp": int(time.time()) + TOKEN_EXPIRY_MINUTES * 60}
    return jwt.encode(claims, os.environ["JWT_SECRET"], algorithm="HS256")


def user_of(token):
    return jwt.decode(token, os.environ["JWT_SECRET"], algorithms=["HS256"])["sub"]


def digest(password):
    return hashlib.md5(password.encode()).hexdigest()
