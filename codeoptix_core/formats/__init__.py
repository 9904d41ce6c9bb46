"""File formats, each read into plain data."""
