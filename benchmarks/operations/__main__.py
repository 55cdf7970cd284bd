"""Times every query, mutation and command on small and large data, and each view of the explorer.

The small world comes first, in an empty database, and the large one is then loaded into the same
server. So a plan that suits only an empty database shows as growth. The explorer visits a server
that has just started, with its Neo4j, once it has warmed up.
"""

import argparse
import dataclasses
import os
import re
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import closing, nullcontext
from pathlib import Path

import orjson
from rich.console import Console
from rich.table import Column, Table

from benchmarks.harness import Report, Server, scratch_folder, serving
from benchmarks.operations import explorer, timing
from benchmarks.operations.stage import Stage
from benchmarks.operations.timing import Timing
from benchmarks.operations.world import World, build
from tests.sso.issuers import Signer
from worklore.api.schema import executable

SMALL = 5
SHOWN = 15
IDLE = 0.1
"""The share of a processor that a server at rest stays under."""
_STARTED = time.monotonic()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.operations", description=__doc__)
    parser.add_argument("--scopes", type=int, default=1_000, help="of the large world")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="load once, and use it again")
    parser.add_argument(
        "--only",
        type=re.compile,
        default="",
        metavar="PATTERN",
        help='what has a name that matches, such as "^worklore" or "explorer"',
    )
    parser.add_argument("--all", action="store_true", help="print every operation's times")
    arguments = parser.parse_args()
    if arguments.scopes < SMALL:
        parser.error(f"--scopes is at least {SMALL}.")
    return arguments


def say(step: str) -> None:
    print(
        f"{time.monotonic() - _STARTED:4.0f} s, load {os.getloadavg()[0]:.1f}: {step}", flush=True
    )


def world_of(server: Server, root: str, scopes: int) -> World:
    """The one that an earlier run left in this folder, or else a new one."""
    note = server.folder / f"{root}.json"
    if not note.exists():
        say(f"loading {scopes:,} scopes")
        note.write_bytes(orjson.dumps(dataclasses.asdict(build(server, root, scopes))))
    return World(**orjson.loads(note.read_bytes()))


def time_all(stage: Stage, operations: Mapping[str, timing.Operation]) -> dict[str, Timing]:
    say(f"timing {len(operations)} operations with {stage.world}")
    timings = {}
    for name, operation in operations.items():
        try:
            timings[name] = timing.measure(operation, stage)
        except RuntimeError as error:
            print(f"{name} failed: {error}", file=sys.stderr)
    return timings


def compare(small: Mapping[str, Timing], large: Mapping[str, Timing], most: int | None) -> None:
    def growth(name: str) -> float:
        return large[name].later / small[name].later

    def table(title: str, names: Iterable[str]) -> None:
        headings = ("Small, ms", "Large, ms", "Growth", "Large, first call")
        drawn = Table("", *(Column(one, justify="right") for one in headings), title=title)
        for name in names:
            times = (f"{ms:,.0f}" for ms in (small[name].later, large[name].later))
            drawn.add_row(name, *times, f"{growth(name):.1f}", f"{large[name].first:,.0f}")
        Console().print(drawn)

    both = small.keys() & large.keys()
    table("The slowest", sorted(both, key=lambda name: -large[name].later)[:most])
    table("Those that grow most", sorted(both, key=growth, reverse=True)[:SHOWN])


def settle(server: Server) -> float:
    """Wait for the warm-up that goes on after a start, and return its seconds."""
    family, started = [server.process, *server.process.children(recursive=True)], time.monotonic()

    def worked() -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in family))

    while True:
        before = worked()
        time.sleep(1)
        if worked() - before < IDLE or time.monotonic() - started > 60:
            return time.monotonic() - started - 1


def main() -> None:
    arguments, every = parse(), timing.operations(executable)
    chosen = {name: every[name] for name in every if arguments.only.search(name)}
    report, root = Report("Operations and the explorer"), f"large{arguments.scopes}"
    with nullcontext(arguments.keep) if arguments.keep else scratch_folder() as folder:
        if chosen:
            with (
                scratch_folder() as files,
                closing(Signer()) as issuer,
                serving(folder, WORKLORE_SSO_ISSUERS=issuer.url) as server,
            ):
                small, large = (
                    time_all(Stage(server, world_of(server, *size), issuer, files), chosen)
                    for size in (("small", SMALL), (root, arguments.scopes))
                )
            compare(small, large, None if arguments.all else SHOWN)
            failed = len(chosen) - len(small.keys() & large.keys())
            report.add(f"Operations that failed, of {len(chosen)}", failed, at_most=0)
        if arguments.only.search("explorer"):
            with serving(folder) as server:
                world = world_of(server, root, arguments.scopes)
                report.add("The server's warm-up, after it began to serve", settle(server), "s")
                say(f"visiting the explorer with {world}")
                explorer.measure(server.url, world, report)
    say("done")
    report.finish()


if __name__ == "__main__":
    main()
