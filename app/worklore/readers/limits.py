"""Every limit on a file. `docs/limits.md` lists them for users."""

PIECES = 5_000_000
"""In one file."""
LINE_CHARACTERS = 1_000_000
RECORD_CHARACTERS = 64_000_000
"""One JSON value that is held whole, such as a conversation."""
JSON_DEPTH = 64
SHEET_ROWS = 1_048_576
DOCUMENT_BYTES = 100_000_000
"""PDF, Word and xlsx, which their libraries cannot stream."""
HTML_BYTES = 20_000_000
UNZIPPED_BYTES = 500_000_000
UNZIPPED_RATIO = 200
ZIP_MEMBERS = 10_000
