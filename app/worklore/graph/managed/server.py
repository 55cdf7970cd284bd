"""Start Neo4j as a child process, keep it running, and stop it."""

import atexit
import logging
import socket
import subprocess
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, Self

from neo4j import Driver, GraphDatabase
from neo4j.exceptions import AuthError, DatabaseError, DriverError, Neo4jError

from worklore.core.errors import StartupError
from worklore.graph.managed import java
from worklore.graph.managed.home import Home
from worklore.graph.managed.jars import install, pinned_jars

logger = logging.getLogger(__name__)

_HOST = "127.0.0.1"
_START_SECONDS = 600  # a start after a crash first replays the transaction log
_POLL_SECONDS = 0.05
_CHECK_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 30

_JVM_OPTIONS = (
    # Worklore's statements leave short-lived garbage. One thread collects that cheaply, in a young
    # generation that holds all of a bulk write's, and the heap grows only when it must.
    "-XX:+UseSerialGC",
    "-Xms320m",
    "-Xmn160m",
    # Untouched, that heap would become resident page by page for hours, and look like a leak.
    "-XX:+AlwaysPreTouch",
    "-XX:MetaspaceSize=192m",  # or loading Neo4j's classes sets off many full collections
    # The optimizing compiler would save 0.4 ms a statement, but only after some 15,000 of them.
    # Until then it takes a core, and requests are slower by half.
    "-XX:TieredStopAtLevel=1",
    "-XX:C1InlineStackLimit=30",
    "-XX:C1MaxInlineSize=60",
    "-XX:+IgnoreUnrecognizedVMOptions",  # the next is for Linux only
    "-XX:+UseTransparentHugePages",
    "-XX:+ExitOnOutOfMemoryError",  # the supervisor can mend a dead JVM, but not a crippled one
    "-XX:-UsePerfData",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
)


class ManagedNeo4j:
    """A private Neo4j in `folder`. Its address stays the same for the life of this object."""

    user = "neo4j"

    def __init__(self, folder: Path, heap: str = "768m", page_cache: str = "256m") -> None:
        self.password = ""
        self._home = Home(folder)
        self._heap = heap
        self._page_cache = page_cache
        self._port = 0
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping = threading.Event()
        self._cleanup = ExitStack()

    @property
    def uri(self) -> str:
        return f"bolt://{_HOST}:{self._port}"

    @property
    def pid(self) -> int | None:
        """The JVM's process id, which changes when it is restarted. None while stopped."""
        return self._process.pid if self._process else None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Return once Neo4j answers queries. After a failure, nothing is running or locked."""
        if self._process:
            return
        self._stopping.clear()
        with ExitStack() as cleanup:
            try:
                cleanup.enter_context(self._home.locked())
                cleanup.callback(self._end_process)
                self._end_orphans()
                java.find_java()  # fail before a download that would be of no use
                jars = install(pinned_jars())
                self._home.require_room()
                self.password = self._home.prepare(jars)
                if self._port:
                    self._launch(jars)
                else:
                    self._launch_on_a_free_port(jars)
                self._home.mark_started()
            except OSError as error:
                raise StartupError(
                    f"Cannot use {self._home.folder}: {error}\n"
                    "Choose a data folder that you can write to, on a disk with free space."
                ) from error
            supervisor = threading.Thread(
                target=self._supervise, args=(jars,), name="neo4j-supervisor", daemon=True
            )
            supervisor.start()
            cleanup.callback(supervisor.join)
            cleanup.callback(self._stopping.set)
            self._cleanup = cleanup.pop_all()
        atexit.register(self.stop)

    def stop(self) -> None:
        """Shut Neo4j down and free the folder. Does nothing if it is not running."""
        atexit.unregister(self.stop)
        self._cleanup.close()

    def _end_orphans(self) -> None:
        # The folder's lock is ours, so whoever started these is gone.
        for orphan in java.running_in(self._home.folder):
            logger.warning("Stopping a Neo4j that an earlier run left behind (pid %d)", orphan.pid)
            java.end_orphan(orphan)

    def _end_process(self) -> None:
        if self._process:
            java.end(self._process)
            self._process = None

    def _launch_on_a_free_port(self, jars: Path) -> None:
        self._port = _free_port()
        try:
            self._launch(jars)
        except StartupError:
            # The JVM binds seconds after the port was chosen, and another program can be quicker.
            if b"BindException" not in self._home.log.read_bytes():
                raise
            self._port = _free_port()
            self._launch(jars)

    def _launch(self, jars: Path) -> None:
        home = self._home
        home.require_room()
        home.configure(self._port, self._page_cache)
        self._process = process = java.spawn(
            home.folder,
            jars,
            home.log,
            *_JVM_OPTIONS,
            f"-Xmx{self._heap}",
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={home.folder}",
            f"--config-dir={home.conf}",
            "--console-mode",
        )
        deadline = time.monotonic() + _START_SECONDS
        # Until Neo4j says that it has started, whatever listens on the port may be a stranger.
        while b"Started." not in home.log.read_bytes():
            if self._stopping.wait(_POLL_SECONDS):
                return
            home.require_room()  # without any, it could never write that it has started
            if process.poll() is not None:
                raise home.failure(f"Neo4j exited with status {process.returncode} as it started")
            if time.monotonic() > deadline:
                raise home.failure(f"Neo4j did not start within {_START_SECONDS} seconds")
        self._check_database()

    def _connect(self) -> Driver:
        return GraphDatabase.driver(self.uri, auth=(self.user, self.password))

    def _check_database(self) -> None:
        """Neo4j starts even if its database cannot, so ask the database itself."""
        try:
            with self._connect() as driver:
                _ask(driver)
        except AuthError as error:
            raise self._home.wrong_password() from error
        except (DriverError, Neo4jError) as error:
            raise StartupError(
                f"Neo4j started, but its database did not ({type(error).__name__}).\n"
                f"The cause is in {self._home.debug_log}. If the store is "
                "damaged, restore the data folder from a backup."
            ) from error

    def _supervise(self, jars: Path) -> None:
        pause = _CHECK_SECONDS
        with self._connect() as driver:
            while not self._stopping.wait(pause):
                if self._process and self._process.poll() is None:
                    if not _has_given_up(driver):
                        continue
                    logger.error("Neo4j has given up. See %s", self._home.debug_log)
                    self._kill()
                logger.warning("Neo4j is not running; starting it again")
                try:
                    self._launch(jars)
                    pause = _CHECK_SECONDS
                except (StartupError, OSError) as error:
                    logger.error("%s", error)
                    self._kill()
                    pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)

    def _kill(self) -> None:
        """For a Neo4j that cannot write, and so cannot shut down in order either."""
        if self._process:
            self._process.kill()
            self._process.wait()


class Login(NamedTuple):
    uri: str
    user: str
    password: str


def running_in(folder: Path) -> Login | None:
    """How to reach the Neo4j that another Worklore is running in `folder`, if one is."""
    home = Home(folder)
    if port := home.port_in_use():
        return Login(f"bolt://{_HOST}:{port}", ManagedNeo4j.user, home.password())
    return None


def _ask(driver: Driver) -> None:
    with driver.session(database="neo4j") as session:
        session.run("RETURN 1").consume()


def _has_given_up(driver: Driver) -> bool:
    """After a failed write, as on a full disk, Neo4j refuses everything until it is restarted."""
    try:
        _ask(driver)
    except Exception as error:
        # Silence or a busy answer is no reason to end it, and nothing may end the supervisor.
        return isinstance(error, DatabaseError) and "needs to be restarted" in str(error)
    return False


def _free_port() -> int:
    with socket.create_server((_HOST, 0)) as probe:
        return int(probe.getsockname()[1])
