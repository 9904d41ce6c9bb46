"""What the pages share: widgets, charts, and the state that is kept in the URL."""
