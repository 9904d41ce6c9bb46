"""How fast the dashboard answers with a large store: `python -m benchmarks.dashboard`."""
