"""Evaluations in the background, and their progress."""
