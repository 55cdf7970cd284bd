"""The `worklore` command, as a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from tests.support.api import Api


def command(*arguments):
    return [sys.executable, "-m", "worklore", *map(str, arguments)]


def environment(neo4j=None, **settings):
    """Ours, without whatever the developer has configured for a server of their own."""
    settings.setdefault("warm_up_seconds", 0)
    if neo4j:
        settings |= {
            "neo4j_uri": neo4j.uri,
            "neo4j_user": neo4j.user,
            "neo4j_password": neo4j.password,
        }
    kept = ("WORKLORE_CACHE_DIR", "WORKLORE_MAVEN_MIRROR")
    ours = {k: v for k, v in os.environ.items() if k in kept or not k.startswith("WORKLORE_")}
    return ours | {f"WORKLORE_{name.upper()}": str(value) for name, value in settings.items()}


@contextmanager
def serving(folder, neo4j=None, verb="serve", **settings):
    """Yields its process, its address, what it printed, and a way to call it as the operator."""
    with subprocess.Popen(
        command(verb, "--data-dir", folder, "--port", 0),
        env=environment(neo4j, **settings),
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            printed = ""
            while "is serving" not in printed:
                printed += (line := process.stdout.readline())
                assert line, f"It stopped after printing: {printed}"
            url = line.split()[3].removesuffix("/graphql")
            yield SimpleNamespace(
                process=process,
                url=url,
                printed=printed,
                operator=lambda: Api(url, (folder / "operator.key").read_text().strip()),
            )
        finally:
            process.terminate()


def refusal(folder, neo4j=None, port=0, **settings):
    """What `worklore serve` says when it will not start."""
    ended = subprocess.run(
        command("serve", "--data-dir", folder, "--port", port),
        env=environment(neo4j, **settings),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert ended.returncode == 1
    assert "Traceback" not in ended.stderr
    return ended.stderr
