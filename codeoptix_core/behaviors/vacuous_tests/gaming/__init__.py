"""Code that is written to get past its tests."""
