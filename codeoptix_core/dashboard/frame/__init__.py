"""What surrounds every page: the menu and running jobs."""
