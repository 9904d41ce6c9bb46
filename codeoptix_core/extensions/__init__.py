"""Behaviors that users define without Python: rules in YAML, and rubrics for a model."""
