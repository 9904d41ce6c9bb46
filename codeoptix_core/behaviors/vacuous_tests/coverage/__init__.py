"""What the tests leave out: estimated from the call graph, or read from a coverage report."""
