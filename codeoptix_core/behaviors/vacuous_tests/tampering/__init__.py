"""Tests that were deleted, skipped, loosened or rewritten since the baseline."""
