"""The folder that a managed Neo4j lives in: its lock, password, settings and log."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from filelock import FileLock, Timeout

from worklore.core.errors import StartupError
from worklore.graph.managed import java

_SETTINGS = Path(__file__).with_name("neo4j.conf")
_ROOM_MEGABYTES = 32


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.conf = self.folder / "conf"
        self.log = self.folder / "console.log"
        self.debug_log = self.folder / "logs" / "debug.log"
        self.password_file = self.folder / "password"
        data = self.folder / "data"
        self.logins = (data / "databases" / "system", data / "transactions" / "system")
        self._data = data
        # Exists only while `data` is being created, before any caller can have written to it.
        self._unfinished = self.folder / "first-start-unfinished"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder. The system frees the lock when its owner dies, however it dies."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        owner = self.folder / "owner.pid"
        lock = FileLock(self.folder / "owner.lock", blocking=False, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            pid = owner.read_text(encoding="ascii") if owner.exists() else "unknown"
            raise StartupError(
                f"{self.folder} is in use by another Worklore (pid {pid}). "
                "Stop that one, or choose another data folder."
            ) from None
        try:
            owner.write_text(str(os.getpid()), encoding="ascii")
            yield
        finally:
            lock.release()

    def port_in_use(self) -> int | None:
        """The port of its Neo4j, if somebody holds the folder. A port alone may be stale."""
        settings = self.conf / "neo4j.conf"
        if not settings.exists():
            return None
        try:
            with FileLock(self.folder / "owner.lock", blocking=False):
                return None
        except Timeout:
            found = re.search(r"bolt\.listen_address=.*:(\d+)", settings.read_text("utf-8"))
            return int(found[1]) if found else None

    def require_room(self) -> None:
        if shutil.disk_usage(self.folder).free < _ROOM_MEGABYTES * 2**20:
            raise StartupError(
                f"The disk that holds {self.folder} is full. "
                f"Neo4j starts once {_ROOM_MEGABYTES} MB are free."
            )

    def configure(self, port: int, page_cache: str) -> None:
        settings = Template(_SETTINGS.read_text(encoding="utf-8"))
        self.conf.mkdir(exist_ok=True)
        (self.conf / "neo4j.conf").write_text(
            settings.substitute(port=port, page_cache=page_cache), encoding="utf-8"
        )

    def prepare(self, jars: Path) -> str:
        """Make the folder fit for Neo4j to start in, and return its password."""
        if self._unfinished.exists() and self._data.exists():
            shutil.rmtree(self._data)  # Neo4j cannot always recover a store that it half created
        if not self._data.exists():
            self._unfinished.touch()
        if not self.logins[0].exists():
            self._set_password(jars)
        return self.password()

    def password(self) -> str:
        if not self.password_file.exists():
            raise self.wrong_password()
        return self.password_file.read_text(encoding="utf-8", errors="replace").strip()

    def mark_started(self) -> None:
        self._unfinished.unlink(missing_ok=True)

    def failure(self, what: str) -> StartupError:
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        # Stack frames would push the lines that name the cause out of sight.
        tail = [f"  {line[:400]}" for line in lines if line and not line.startswith("\t")][-10:]
        return StartupError(
            "\n".join([f"{what}. Its last words:", *tail, f"The rest is in {self.log}."])
        )

    def wrong_password(self) -> StartupError:
        return StartupError(
            f"{self.password_file} does not hold this Neo4j's password. Restore that file. Or, to "
            f"get a new password, delete {self.logins[0]} and {self.logins[1]}, which hold Neo4j's "
            "logins and none of your data."
        )

    def _set_password(self, jars: Path) -> None:
        password = secrets.token_hex(24)
        _write_private(self.password_file, password)
        # Java reads these arguments from a file, where other users' `ps` cannot see them.
        arguments = self.folder / "set-password.args"
        _write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        process = java.spawn(self.folder, jars, self.log, f"@{arguments.name}")
        try:
            if process.wait() != 0:
                raise self.failure("Neo4j could not set its password")
        finally:
            java.end(process)
            arguments.unlink()


def _write_private(path: Path, text: str) -> None:
    path.unlink(missing_ok=True)
    path.touch(mode=0o600, exist_ok=False)
    with path.open("w", encoding="ascii") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
