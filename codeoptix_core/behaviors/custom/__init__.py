"""Behaviors that users add: in Python, as YAML rules, or as a rubric for a language model."""
