"""Score a coding agent's work for insecure code, vacuous tests and drift from the plan."""

__version__ = "0.1.0"
