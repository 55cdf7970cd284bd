"""A new database for each peer, on loopback and behind a password. Each yields its URL."""

import secrets
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

from benchmarks.harness import scratch_folder
from benchmarks.peers import environments
from benchmarks.peers.adapters.shared import free_port
from benchmarks.peers.environments import AS_ROOT, Failure
from worklore.graph.managed import java
from worklore.graph.managed.home import Home
from worklore.graph.managed.jars import install, pinned_jars

_POSTGRESQL_SETTINGS = """
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
max_connections = 200
shared_buffers = 1GB
work_mem = 32MB
random_page_cost = 1.1
jit = off
# Otherwise an index scan stops at 40 rows, before the filter on scopes is applied.
hnsw.iterative_scan = strict_order
"""

# Worklore runs its Neo4j small and without the optimizing compiler. The peers compare vectors in
# the JVM, so theirs has all its compilers, and room.
_JVM_OPTIONS = ("-Xms2g", "-Xmx2g", "-XX:+UseParallelGC")


@contextmanager
def postgresql() -> Iterator[str]:
    programs, port, password = environments.postgresql(), free_port(), secrets.token_hex()
    user = "nobody" if AS_ROOT else None
    with scratch_folder() as folder:
        data, log = folder / "data", folder / "log"
        (folder / "password").write_text(password)
        if user:
            shutil.chown(folder, user)
        run = partial(subprocess.run, user=user, cwd=folder, capture_output=True, text=True)

        def call(program: str, *arguments: str | Path) -> None:
            if (done := run([programs / program, "--pgdata", data, *arguments])).returncode:
                raise Failure(f"{program}: {done.stderr}{log.read_text() if log.exists() else ''}")

        login = ("--username=peer", "--pwfile=password", "--auth=scram-sha-256")
        call("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        with (data / "postgresql.conf").open("a") as settings:
            settings.write(f"{_POSTGRESQL_SETTINGS}port = {port}\n")
        call("pg_ctl", "start", "--log", log)
        try:
            yield f"postgresql://peer:{password}@127.0.0.1:{port}/postgres"
        finally:
            call("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def neo4j() -> Iterator[str]:
    """The release of Neo4j, and the Java, that Worklore itself runs on."""
    with scratch_folder() as folder:
        home, jars, port = Home(folder / "neo4j"), install(pinned_jars()), free_port()
        with home.locked():
            password = home.prepare(jars)
            home.configure(port, "1g")
            process = java.spawn(
                home.folder,
                jars,
                home.log,
                *_JVM_OPTIONS,
                "org.neo4j.server.CommunityEntryPoint",
                f"--home-dir={home.folder}",
                f"--config-dir={home.conf}",
                "--console-mode",
            )
            try:
                while "Started." not in home.log.read_text():
                    if process.poll() is not None:
                        raise Failure(f"Neo4j exited as it started:\n{home.log.read_text()}")
                    time.sleep(0.1)
                yield f"bolt://neo4j:{quote(password, safe='')}@127.0.0.1:{port}"
            finally:
                java.end(process)
