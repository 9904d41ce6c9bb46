"""Measures the product beside its peers, on public code. See docs/benchmarks.md."""
