"""Worklore beside its peers, on the same data and model. README.md gives the method."""

import argparse
import signal
from pathlib import Path

from rich.console import Console

from benchmarks.harness import Report
from benchmarks.peers import chart, results, rounds, workload
from benchmarks.peers.environments import CACHE
from benchmarks.peers.systems import SYSTEMS


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="see docs/data.md")
    parser.add_argument(
        "--only",
        nargs="*",
        choices=SYSTEMS,
        default=list(SYSTEMS),
        metavar="SYSTEM",
        help=f"measure these, and keep the others' figures; none redraws ({', '.join(SYSTEMS)})",
    )
    parser.add_argument("--size", choices=workload.SIZES, default="standard")
    parser.add_argument("--results", type=Path, help=f"default: {CACHE / 'results' / 'SIZE'}")
    parser.add_argument("--chart", type=Path, help="default: peers.svg among the results")
    arguments = parser.parse_args()
    if not (arguments.data / "locomo" / "conversations.json").is_file():
        parser.error(f"{arguments.data} has no locomo/conversations.json. See docs/data.md.")
    return arguments


def main() -> None:
    arguments = parse()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that databases are stopped
    work = workload.build(arguments.data, workload.SIZES[arguments.size])
    kept = results.Results(arguments.results or CACHE / "results" / arguments.size, work.describe())
    kept.folder.mkdir(parents=True, exist_ok=True)
    chosen = [system for name, system in SYSTEMS.items() if name in arguments.only]
    failures = rounds.measure(chosen, work, kept)

    if not (rows := kept.read(SYSTEMS)):
        raise SystemExit(f"{kept.folder} has no figures for this data and size.")
    print(f"\n{work.describe()}")
    Console(width=200).print(results.table(rows))
    picture = arguments.chart or kept.folder / "peers.svg"
    picture.write_text(chart.draw(rows, work.describe()), encoding="utf-8")
    print(f"The figures are in {kept.folder}, and the chart is {picture}.\n")

    report = Report("Worklore against the best peer at each measure")
    results.judge(rows, report)
    if failures:
        report.add("Systems that failed", failures, at_most=0)
    if missing := [name for name in SYSTEMS if not kept.read([name])]:
        report.title += f" (not measured: {', '.join(missing)})"
    report.finish()


if __name__ == "__main__":
    main()
