"""What the tests leave out: estimated from the names they use, or read from a coverage report."""
