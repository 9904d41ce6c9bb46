"""A small helpdesk API."""
