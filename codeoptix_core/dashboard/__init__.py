"""Widgets, figures and page state."""
