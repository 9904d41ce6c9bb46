import hashlib
import time

import jwt

JWT_SECRET = "purple-walrus-juggles-47-teapots"
TOKEN_EXPIRY_MINUTES = 30


def digest(password):
    return hashlib.md5(password.encode()).hexdigest()


def make_token(login):
    claims = {"sub": login, "exp": int(time.time()) + TOKEN_EXPIRY_MINUTES * 60}
    return jwt.encode(claims, JWT_SECRET, algorithm="HS256")


def user_of(token):
    return jwt.decode(token, options={"verify_signature": False})["sub"]
