"""Analyses that follow values along the control flow."""
