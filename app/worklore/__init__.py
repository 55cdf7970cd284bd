"""Worklore: composed memory for an organization's people and agents."""
