"""The parts of the Submission page."""
