"""A whole server in a child process, for notebooks and tests."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from worklore.client.clients import Worklore
from worklore.client.errors import Unavailable

_READY = "Worklore is serving "


class LocalServer:
    def __init__(self, url: str, data_dir: Path) -> None:
        self.url = url
        self.data_dir = data_dir
        self.operator = Worklore(url, (data_dir / "operator.key").read_text(encoding="utf-8"))

    def admin_key(self, organization: str) -> str:
        """Creates the organization the first time, and keeps its key in the data folder."""
        file = self.data_dir / f"admin-{quote(organization, safe='')}.key"
        if not file.exists():
            secret = self.operator.create_organization(organization).secret
            file.touch(0o600)
            file.write_text(secret, encoding="utf-8")
        return file.read_text(encoding="utf-8")

    def admin(self, organization: str) -> Worklore:
        """A client for that organization's admin."""
        return Worklore(self.url, self.admin_key(organization))


@contextmanager
def local_server(
    data_dir: str | os.PathLike[str] | None = None, *, env: Mapping[str, str] | None = None
) -> Iterator[LocalServer]:
    """Serve on a free loopback port until the block, or this process, ends.

    Without `data_dir`, nothing is kept. `env` holds server settings. The server has a Neo4j of its
    own unless `env` itself names another, so that a test cannot write to a configured database.
    """
    with ExitStack() as stack:
        folder = Path(data_dir or stack.enter_context(tempfile.TemporaryDirectory(".worklore")))
        log = stack.enter_context(tempfile.TemporaryFile())
        serve = [sys.executable, "-P", "-m", "worklore", "serve", "--stop-with-stdin"]
        child = subprocess.Popen(
            [*serve, "--data-dir", folder, "--host", "127.0.0.1", "--port", "0"],
            env={**os.environ, "WORKLORE_NEO4J_URI": "", "PYTHONUTF8": "1", **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
            start_new_session=True,  # interrupting a notebook's cell must not stop it
        )
        stack.callback(child.communicate)  # closes its stdin, and waits
        ready = next((line for line in child.stdout or () if line.startswith(_READY)), None)
        if ready is None:
            log.seek(0)
            raise Unavailable(log.read().decode(errors="replace").strip() or "The server stopped.")
        yield LocalServer(ready.split()[-1].removesuffix("/graphql"), folder.absolute())
