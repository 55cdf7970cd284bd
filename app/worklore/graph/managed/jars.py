"""Neo4j's jars: pinned in `jars.txt`, downloaded once into the user's cache."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from worklore.core.errors import StartupError

PINS = Path(__file__).with_name("jars.txt")
_PARALLEL_DOWNLOADS = 8


class Jar(NamedTuple):
    coordinates: str  # group:artifact:version, and perhaps :classifier
    size: int
    sha256: str

    @property
    def filename(self) -> str:
        return "-".join(self.coordinates.split(":")[1:]) + ".jar"

    def is_at(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    lines = PINS.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return [Jar(coordinates, int(size), sha256) for coordinates, size, sha256 in rows]


def folder_of(jars: Sequence[Jar]) -> Path:
    cache = Path(os.environ.get("WORKLORE_CACHE_DIR") or user_cache_path("worklore", False))
    # Named by its contents, so that two releases of Worklore never share a class path.
    release = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()[:12]
    return cache.expanduser().absolute() / "neo4j" / release


def install(jars: Sequence[Jar]) -> Path:
    """Return a folder that holds exactly these jars, each checked against its sum.

    Every call checks every jar, so one loop serves a first download, an interrupted one and a
    cache that was damaged later.
    """
    folder = folder_of(jars)
    try:
        if missing_from(folder, jars):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "download.lock"):
                # Another process may have done the work while this one waited for the lock.
                if missing := missing_from(folder, jars):
                    _download(missing, folder)
    except OSError as error:
        raise StartupError(
            f"Cannot keep Neo4j in {folder}: {error}\n"
            "Set WORKLORE_CACHE_DIR to a folder that you can write to, with 150 MB free."
        ) from error
    return folder


def missing_from(folder: Path, jars: Sequence[Jar]) -> list[Jar]:
    return [jar for jar in jars if not jar.is_at(folder / jar.filename)]


def _download(jars: Sequence[Jar], folder: Path) -> None:
    staging = folder / "partial"
    shutil.rmtree(staging, ignore_errors=True)
    console = Console(stderr=True)
    console.print(f"Downloading Neo4j Community, once, into {folder}", markup=False, soft_wrap=True)
    pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
    try:
        with Progress(BarColumn(), DownloadColumn(), TimeRemainingColumn(), console=console) as bar:
            task = bar.add_task("", total=sum(jar.size for jar in jars))
            downloads = {pool.submit(_fetch, jar, staging, folder): jar for jar in jars}
            for download in as_completed(downloads):
                download.result()
                bar.advance(task, downloads[download].size)
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(staging, ignore_errors=True)


def _fetch(jar: Jar, staging: Path, folder: Path) -> None:
    # Imported here because a warm start has no use for them.
    from jgo.maven import MavenContext
    from requests import RequestException

    mirror = os.environ.get("WORKLORE_MAVEN_MIRROR", "").rstrip("/")
    maven = MavenContext(
        repo_cache=staging, remote_repos={"mirror": mirror} if mirror else None, timeout=30
    )
    group, artifact, version, *classifier = jar.coordinates.split(":")
    try:
        path = maven.project(group, artifact).at_version(version).artifact(*classifier).resolve()
    except (RequestException, RuntimeError) as error:
        # jgo's own message for a refusal would print a mirror's address, password and all.
        cause = error if isinstance(error, RequestException) else "the repository does not offer it"
        raise StartupError(
            f"Cannot download {jar.filename}, a part of Neo4j: {cause}\n"
            "Check the network and start again: the download resumes. Or set WORKLORE_MAVEN_MIRROR "
            "to a Maven repository that you can reach, or WORKLORE_NEO4J_URI to your own Neo4j."
        ) from error
    if not jar.is_at(path):
        raise StartupError(
            f"The download of {jar.filename} does not match its pinned SHA-256.\n"
            "Start again. If it happens again, a proxy or mirror is changing the file: set "
            "WORKLORE_MAVEN_MIRROR to another Maven repository."
        )
    path.replace(folder / jar.filename)
