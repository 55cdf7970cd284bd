"""Agents at work: their context, their tools and the limits on both."""
