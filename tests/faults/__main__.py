"""The long form of the fault suite: every fault, in a seeded order, with the default time-outs.

python -m tests.faults [--seed N] [--rounds 3] [FAULT ...]
"""

import argparse
import random
import shutil
import sys
import tempfile
from math import inf
from pathlib import Path

from tests.faults.cluster import running_cluster
from tests.faults.faults import QUICK, SLOW, strike
from tests.faults.trial import HUNG, Trial

FAULTS = {fault.__name__: fault for fault in QUICK + SLOW}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=", ".join(FAULTS))
    options = parser.parse_args()
    if unknown := set(options.faults) - set(FAULTS):
        parser.error(f"no such fault: {', '.join(unknown)}")
    faults = [FAULTS[name] for name in options.faults or FAULTS]

    folder = Path(tempfile.mkdtemp(prefix="worklore-faults-"))
    print(f"Seed {options.seed}. After a failure the servers' logs stay in {folder}.", flush=True)
    with running_cluster(folder) as cluster:
        trial = Trial(cluster, options.seed)
        try:
            with trial.working():
                for _ in range(options.rounds):
                    strike(trial, trial.draw.sample(faults, len(faults)))
            trial.await_jobs()
            violations = trial.violations()
        finally:
            for message, count in trial.failures.most_common():
                print(f"{count:6,} calls failed: {message}")
            print(*trial.history.surprises[:3], sep="\n")

    writes, reads = trial.history.writes, trial.history.reads
    acknowledged = sum(write.acknowledged < inf for write in writes)
    print(f"Checked {len(writes):,} writes ({acknowledged:,} acknowledged), {len(reads):,} reads.")
    for promise, cases in violations.items():
        print(f"{len(cases):,} {promise}, such as {cases[:3]}")
    if violations or trial.failures[HUNG]:
        sys.exit(1)
    print("Every promise held.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
