"""What a server needs of the machine."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

from worklore.core.errors import StartupError
from worklore.doctor.findings import Finding, failed, ok, warning
from worklore.graph.managed import jars as jar_cache
from worklore.graph.managed.java import find_java

_OLDEST_PYTHON = (3, 11)
_JAVAS = (17, 21)
_LITTLE_SPACE = 2**30
_NO_SPACE = 100 * 2**20


def python() -> Finding:
    version = platform.python_version()
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PYTHON:
        return failed("python", f"Python {version} is too old.", "Install Python 3.11 or later.")
    return ok("python", version)


def java() -> Finding:
    remedy = "Reinstall Worklore, or put Java 17 or 21 on PATH, or set WORKLORE_NEO4J_URI."
    try:
        said = subprocess.run([find_java(), "-version"], capture_output=True, timeout=60).stderr
    except (StartupError, OSError, subprocess.TimeoutExpired) as error:
        return failed("java", f"Java does not run: {error}", remedy)
    found = re.search(rb'version "((\d+)[^"]*)"', said)
    version = found[1].decode(errors="replace") if found else "of an unknown version"
    if not found or int(found[2]) not in _JAVAS:
        return failed("java", f"Neo4j does not support Java {version}.", remedy)
    return ok("java", version)


def jars() -> Finding:
    pinned = jar_cache.pinned_jars()
    where = jar_cache.folder_of(pinned)
    if missing := jar_cache.missing_from(where, pinned):
        return failed(
            "jars",
            f"{len(missing)} of Neo4j's {len(pinned)} jars are missing or damaged in {where}.",
            "Start the server with a network, and it downloads them. Or check WORKLORE_CACHE_DIR.",
        )
    return ok("jars", f"All {len(pinned)} match their sums.")


def folder(data_dir: Path, key_file: Path) -> Finding:
    if not data_dir.is_dir():
        return failed(
            "folder",
            f"{data_dir} is not a folder.",
            "Name the server's folder with --data-dir, or make one with `worklore serve`.",
        )
    if not os.access(data_dir, os.R_OK | os.W_OK | os.X_OK):
        return failed(
            "folder", f"This user cannot write to {data_dir}.", "Run this as the server's user."
        )
    for secret in (key_file, data_dir / "neo4j", data_dir / "journal"):
        if os.name == "posix" and secret.exists() and secret.stat().st_mode & 0o077:
            return failed(
                "folder",
                f"Other users may read {secret}.",
                "Take that away with `chmod go=`. If the operator's key may have been read, run "
                "`worklore recover operator`.",
            )
    return ok("folder", str(data_dir.absolute()))


def disk(data_dir: Path) -> Finding:
    nearest = next(path for path in (data_dir, *data_dir.absolute().parents) if path.exists())
    free = shutil.disk_usage(nearest).free
    detail = f"{free / 2**30:,.2f} GB free."
    if free < _LITTLE_SPACE:
        judge = failed if free < _NO_SPACE else warning
        return judge("disk", detail, "Free some space: Neo4j stops writing when its disk is full.")
    return ok("disk", detail)
