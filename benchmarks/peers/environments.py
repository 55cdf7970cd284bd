"""Installing each peer into an environment of its own, once."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import site_cache_path, user_cache_path

REQUIREMENTS = Path(__file__).with_name("requirements")
AS_ROOT = os.geteuid() == 0
CACHE = Path(os.environ.get("WORKLORE_CACHE_DIR") or user_cache_path("worklore")) / "peers"

_POSTGRESQL = ("postgresql=18.6", "pgvector=0.8.1")


class Failure(Exception):
    """One system cannot be measured. The others go on."""


def python(peer: str) -> Path:
    """The interpreter of the peer's environment."""
    pins = REQUIREMENTS / f"{peer}.txt"

    def install(folder: Path) -> None:
        _run("uv", "venv", "--quiet", "--no-project", "--python", sys.executable, folder)
        _run("uv", "pip", "sync", "--quiet", "--python", folder, pins)

    return _installed(CACHE / peer, pins.read_text(), install) / "bin" / "python"


def postgresql() -> Path:
    """The folder of its programs. Root has `nobody` run them, who cannot enter root's home."""
    cache = site_cache_path("worklore") / "peers" if AS_ROOT else CACHE
    return _from_conda_forge(cache / "postgresql", _POSTGRESQL) / "bin"


def spacy_model() -> Path:
    """A folder for Python's path. With no Python beside it, the package lands at the top."""
    return _from_conda_forge(CACHE / "spacy", ["spacy-model-en_core_web_sm=3.8.0"], "--no-deps")


def _from_conda_forge(folder: Path, packages: Sequence[str], *options: str) -> Path:
    create = ("create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge")
    return _installed(
        folder,
        " ".join(packages),
        lambda prefix: _run("micromamba", *create, *options, "--prefix", prefix, *packages),
    )


def _installed(folder: Path, pins: str, install: Callable[[Path], None]) -> Path:
    # Written last, so an interrupted install is done again, as is one with other pins.
    receipt = folder / "installed.txt"
    if not receipt.is_file() or receipt.read_text() != pins:
        print(f"  installing into {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        install(folder)
        receipt.write_text(pins)
    return folder


def _run(program: str, *arguments: str | Path) -> None:
    if not shutil.which(program):
        raise Failure(f"Installing this peer needs {program}. Put it on PATH.")
    if subprocess.run([program, *arguments], check=False).returncode:
        raise Failure(f"{program} failed, for the reason above.")
