"""The commands that run a server."""

import _thread
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from worklore.core.errors import StartupError

if TYPE_CHECKING:
    from worklore.server import Server, Supervisor

Host = Annotated[
    str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
]
Port = Annotated[
    int | None, typer.Option(help="The port, or 0 for a free one.", show_default="8484")
]


def serve(
    data_dir: Annotated[
        Path | None,
        typer.Option(
            help="Holds the operator's key and the database.", show_default="worklore-data"
        ),
    ] = None,
    host: Host = None,
    port: Port = None,
    workers: Annotated[
        int | None,
        typer.Option(help="How many processes serve. Try one for each core.", show_default="1"),
    ] = None,
    stop_with_stdin: Annotated[
        bool,
        typer.Option(
            "--stop-with-stdin", help="Stop when standard input closes, as a child should."
        ),
    ] = False,
) -> None:
    """Run the server, with a Neo4j of its own unless WORKLORE_NEO4J_URI names one."""
    with _serving(data_dir=data_dir, host=host, port=port, workers=workers) as server:
        if stop_with_stdin:
            # No sooner: on Windows, a pending read of a pipe can hang the loading of libraries.
            threading.Thread(target=_await_end_of_input, daemon=True).start()
        if server.operator_key_file.exists():
            print(f"The operator's key is in {server.operator_key_file}")
        print(f"Worklore is serving {server.url}/graphql", flush=True)


def demo(
    data_dir: Annotated[
        Path | None, typer.Option(help="Keep the demo here.", show_default="a temporary folder")
    ] = None,
    host: Host = None,
    port: Port = None,
) -> None:
    """Load an invented company, show what its workspaces know, and keep serving."""
    from worklore.cli.demo import require_demo_folder, tell

    with tempfile.TemporaryDirectory(prefix="worklore-demo-") as temporary, _reporting():
        folder = data_dir or Path(temporary)
        require_demo_folder(folder)
        # Never a configured database: the demo writes guidance that every tenant would inherit.
        with _serving(data_dir=folder, host=host, port=port, neo4j_uri="") as server:
            tell(server.url, server.operator_key_file)


def schema() -> None:
    """Print the GraphQL schema."""
    from worklore.api import sdl

    sys.stdout.buffer.write(sdl().encode())


def _await_end_of_input() -> None:
    while os.read(0, 4096):
        pass
    _thread.interrupt_main(signal.SIGTERM)


@contextmanager
def _serving(**given: Any) -> Iterator["Server | Supervisor"]:
    """Start a server, run the block, and serve until Ctrl-C or SIGTERM."""
    from worklore.server import Settings, configure_logging, read_settings, running, supervising

    asked = threading.Lock()

    def stop(*_: object) -> None:
        # Once only: a dying parent both signals and closes our input, and a second interruption
        # would cut the orderly stop short. Ctrl-C can still insist.
        if asked.acquire(blocking=False):
            raise KeyboardInterrupt

    for name in signal.Signals.__members__.keys() & {"SIGTERM", "SIGHUP"}:
        if signal.getsignal(signal.Signals[name]) is not signal.SIG_IGN:  # as under nohup
            signal.signal(signal.Signals[name], stop)
    with _reporting(), suppress(KeyboardInterrupt):
        settings = read_settings(Settings, **{k: v for k, v in given.items() if v is not None})
        configure_logging(settings)
        with running(settings) if settings.workers == 1 else supervising(settings) as server:
            yield server
            server.wait()
    raise typer.Exit  # also when stopped while starting, before the block could run


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except StartupError as error:
        print(f"Worklore cannot start. {error}", file=sys.stderr)
        raise typer.Exit(1) from None
