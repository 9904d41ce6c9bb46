"""Where the installed dashboard lives, and who may use it."""
