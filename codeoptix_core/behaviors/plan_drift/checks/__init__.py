"""Each check reads one kind of claim in a plan item, and gives outcomes for it."""
