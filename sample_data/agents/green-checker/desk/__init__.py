"""The helpdesk service."""
