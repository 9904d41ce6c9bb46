"""Follows one test to learn whether a check that depends on the code can run, and fail."""
