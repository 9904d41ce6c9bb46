"""What the submitted code declares, uses and imports. Comments are no part of it."""
