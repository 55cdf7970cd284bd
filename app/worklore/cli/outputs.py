"""Files that a command writes, and the progress that it shows meanwhile."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from worklore.client import InvalidInput


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that only its owner reads, and that takes `path` only once it is whole."""
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise InvalidInput(f"Cannot write {path}. Name a regular file.")
    try:
        descriptor, name = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def tally(doing: str, quiet: bool) -> Iterator[Callable[..., None]]:
    """A bar on a terminal. Tell it how much is done and, if that is known, of how much."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    if quiet or not sys.stderr.isatty():
        yield lambda done, total=None: None
        return
    columns = (doing, BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total=None: bar.update(task, completed=done, total=total)
