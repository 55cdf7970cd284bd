"""Errors that say where in a file the fault lies."""

from worklore.core.errors import InvalidInput, WorkloreError


def malformed(line: int | None, cause: str) -> InvalidInput:
    return InvalidInput(f"Line {line or 1}: {cause}", line=line or 1)


def at_line(line: int | None, error: WorkloreError) -> WorkloreError:
    """The same error, led by the line that caused it."""
    return type(error)(f"Line {line or 1}: {error}", line=line or 1)
