"""Every limit on a workflow. `docs/limits.md` lists them for users."""

FILE_BYTES = 32_000_000
DEFINITION_BYTES = 32_000_000

STEPS = 25_000
EDGES = 100_000
ELEMENTS = 50_000
EDITS = 250_000
NESTING = 50
ROUTE_POINTS = 1_000

SETTINGS_BYTES = 2_000_000
SCHEMA_BYTES = 64_000

COMPARISONS = 100_000
"""Pairs of workflows, when one request asks what is similar to several."""

XML_ATTRIBUTES = 500
XML_NAMESPACES = 500
XML_NAMESPACE_CHARACTERS = 256
