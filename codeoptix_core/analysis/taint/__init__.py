"""Follows values through a program: what they are, where they came from and what was checked.

Every function is run once on unknown parameters, which gives its summary. A call that hands over
something worth following, such as a request value, runs the callee again on the real arguments.
Rules do not walk the tree: they watch the calls, stores, comparisons and returns of those runs.
"""
