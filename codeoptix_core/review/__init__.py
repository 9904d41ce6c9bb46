"""Comparison, the gate and triage across uploads."""
