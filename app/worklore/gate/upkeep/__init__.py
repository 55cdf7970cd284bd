"""Keeping knowledge tidy: what is surely the same, what looks alike, and what can be summed up."""
