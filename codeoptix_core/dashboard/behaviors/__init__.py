"""The parts of the Behaviors page."""
