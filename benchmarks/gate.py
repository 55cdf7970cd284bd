"""An item's lineage and the inbox, among many runs: `python -m benchmarks.gate [RUNS]`.

Every run used the item that is traced forward, which is the hardest case for its lineage.
"""

import sys
from collections.abc import Callable
from typing import Any

from benchmarks.harness import Caller, Report, median, scratch_folder, serving
from benchmarks.runs import RUNS, VIEWER, Loaded, load

RUNS_FOR_EACH_PROPOSAL = 100
LINEAGE = """
query($id: ID!, $direction: LineageDirection!) {
  lineage(knowledge: $id, direction: $direction) {
    edges { source type target } nodes { id kind summary } pageInfo { hasNextPage endCursor }
  }
}"""
INBOX = """{ inbox {
  nodes { id kind state text createdAt } pageInfo { hasNextPage endCursor }
} }"""


def propose(loaded: Loaded, number: int, reviews: int = 1) -> str:
    made = loaded.agent.do(
        "learningPropose",
        "proposal { id }",
        scope=loaded.workspaces[number % len(loaded.workspaces)],
        text=f"Customer {number} writes dates with the day first.",
        reviews=[loaded.reviews[(number + n) % len(loaded.reviews)] for n in range(reviews)],
    )
    return str(made["proposal"]["id"])


def approve(decider: Caller, proposal: str) -> str:
    decided = decider.do(
        "proposalDecide", "proposal { result { id } }", proposal=proposal, approve=True
    )
    return str(decided["proposal"]["result"]["id"])


def main(count: int) -> None:
    waiting = max(25, count // RUNS_FOR_EACH_PROPOSAL)
    report = Report(f"Among {count:,} runs and {waiting:,} open proposals")
    with scratch_folder() as folder, serving(folder) as server:
        loaded = load(server, count)
        reviewer = loaded.reviewer
        learning = approve(reviewer, propose(loaded, waiting, reviews=20))
        promotion = reviewer.do(
            "promotionPropose", "proposal { id }", knowledge=learning, to="acme"
        )
        copy = approve(loaded.admin, promotion["proposal"]["id"])
        report.add(
            "Proposing a learning", median(lambda n: propose(loaded, n), range(waiting)), "ms"
        )
        loaded.admin.do("userCreate", handle="lead")
        loaded.admin.do("roleGrant", actor="lead", scope=loaded.workspaces[0], role="REVIEWER")
        lead = loaded.admin.as_actor("lead")

        def compare(what: str, ask: Callable[[], Any], listed: str) -> None:
            assert ask()[listed]
            # In turns, so that both see the same machine. The first turns warm the JVM up.
            turns = [
                (median(reviewer.ask, [VIEWER] * 100), median(lambda _: ask(), range(100)))
                for _ in range(25)
            ][-11:]
            viewer, taken = sorted(turns, key=lambda turn: turn[1] / turn[0])[5]
            report.add(what, taken, "ms")
            report.add("  in bare viewer queries", taken / viewer, at_most=4)

        def trace(id: str, direction: str) -> Callable[[], Any]:
            return lambda: reviewer.ask(LINEAGE, id=id, direction=direction)

        compare("A promoted learning's lineage, back", trace(copy, "BACK"), "edges")
        compare("The most used item's lineage, forward", trace(loaded.items[0], "FORWARD"), "edges")
        compare("The organization's inbox", lambda: reviewer.ask(INBOX), "nodes")
        compare("One workspace's inbox", lambda: lead.ask(INBOX), "nodes")
        advice = "{ recommendations { nodes { kind draft { text } } } }"
        report.add("Recommendations", median(reviewer.ask, [advice] * 5), "ms")
    report.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else RUNS)
