"""The rules, each with the examples that drive its tests and its docs."""
