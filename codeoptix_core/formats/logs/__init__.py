"""Agents' logs. Each format is one file, and all are read into the steps of `model.py`."""
