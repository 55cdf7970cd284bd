"""What policy costs: a write under the default policy against one under none, and recall."""

import statistics
import sys
from collections.abc import Callable, Sequence
from typing import Any

from benchmarks.harness import Caller, Report, scratch_folder, serving, timed

NOTHING = {
    "dlp": dict.fromkeys(("credentials", "paymentCards", "nationalIds"), "ALLOW"),
    "approvalRules": [],
}
STRICT = {"platformGuidance": False, "recallUserKnowledge": False, "retentionDays": {"memory": 90}}
BULK = 500

Tenant = tuple[Caller, str]


def item(scope: str, number: int) -> dict[str, Any]:
    text = (
        f"Supplier {number} sends invoices on day {number % 28 + 1}, and expects a reply by mail."
    )
    return {"scope": scope, "text": text, "tags": ["suppliers"]}


def write(tenant: Tenant, numbers: range) -> object:
    return tenant[0].remember([item(tenant[1], number) for number in numbers])


def recall(tenant: Tenant, number: int) -> object:
    query = "query($input: RecallInput!) { recall(input: $input) { prompt } }"
    return tenant[0].ask(query, input={"scope": tenant[1], "query": f"supplier {number}"})


def added(
    call: Callable[[Tenant, Any], object], pair: Sequence[Tenant], inputs: Sequence[Any]
) -> float:
    """Percent. The two take turns at going first, so that neither gains from the other's work."""
    times: dict[Tenant, list[float]] = {tenant: [] for tenant in pair}
    for turn, input in enumerate(inputs):
        for tenant in pair[:: 1 if turn % 2 else -1]:
            times[tenant] += timed(lambda given: call(*given), [(tenant, input)])
    bare, governed = (statistics.median(each) for each in times.values())
    return 100 * (governed / bare - 1)


def main(rounds: int) -> None:
    report = Report("The write pipeline")
    with scratch_folder() as folder, serving(folder) as server:
        pair = [(server.organization(slug), f"{slug}/ops") for slug in ("bare", "governed")]
        for admin, path in pair:
            admin.do("scopeCreate", parent=path.partition("/")[0], level="WORKSPACE", slug="ops")
        pair[0][0].do("policySet", scope="bare", settings=NOTHING)

        singles = [range(at, at + 1) for at in range(rounds)]
        report.add("Added to one write", added(write, pair, singles), "%", at_most=15)
        bulks = [range(rounds + at * BULK, rounds + (at + 1) * BULK) for at in range(rounds // 20)]
        report.add(f"Added to a write of {BULK}", added(write, pair, bulks), "%", at_most=15)
        pair[1][0].do("policySet", scope="governed", settings=STRICT)
        report.add("Added to recall", added(recall, pair, range(rounds)), "%", at_most=5)
    report.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
