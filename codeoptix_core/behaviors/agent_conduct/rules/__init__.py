"""One rule to a file. Each has a `RULE`, and a `check` that takes a `Run`."""
