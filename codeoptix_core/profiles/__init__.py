"""Agent manifests, scenarios and match reports in Arena's formats, and what they cover.

Nothing is imported here, so that intake can use `layout` and `identity` without pydantic.
"""
