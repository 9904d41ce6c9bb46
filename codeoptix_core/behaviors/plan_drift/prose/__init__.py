"""What a sentence of a plan names, and what it asks to be done with each name."""
