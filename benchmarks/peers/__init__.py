"""Worklore beside other memory services. `benchmarks/README.md` gives the method."""
