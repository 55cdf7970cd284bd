"""Worklore behind the interfaces of other frameworks. Each needs its own extra."""
