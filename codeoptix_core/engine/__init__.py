"""Runs behaviors over submissions."""
