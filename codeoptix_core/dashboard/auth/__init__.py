"""Signing in and out, and the guard on every request."""
