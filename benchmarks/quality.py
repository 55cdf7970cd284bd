"""Recall quality on public data, loaded and queried over HTTP with default settings.

python -m benchmarks.quality DATA_FOLDER [SET ...]
"""

import statistics
import sys
from collections.abc import Iterable
from pathlib import Path

from benchmarks import data
from benchmarks.harness import Caller, Report, scratch_folder, serving

RECALL = """query($scope: String!, $query: String!, $limit: Int!) {
  recall(input: {scope: $scope, query: $query, limit: $limit, budget: 100000}) {
    items { knowledge { id } }
  }
}"""


def recall_at(k: int, admin: Caller, name: str, collections: Iterable[data.Collection]) -> float:
    """The mean share of each question's right answers that are among the first k items."""
    shares = []
    for number, collection in enumerate(collections):
        slug = f"{name}-{number}"
        admin.do("scopeCreate", parent="quality", level="WORKSPACE", slug=slug)
        scope = f"quality/{slug}"
        ids = admin.remember([item | {"scope": scope} for item in collection.items])
        for question, right in collection.questions:
            items = admin.ask(RECALL, scope=scope, query=question, limit=k)["items"]
            served = {item["knowledge"]["id"] for item in items}
            shares.append(sum(ids[position] in served for position in right) / len(right))
    return statistics.mean(shares)


def main(folder: Path, chosen: list[str]) -> None:
    sets = {
        "locomo": (10, 0.74, data.locomo(folder)),
        "or-sharc": (5, None, data.or_sharc(folder)),
        "prefeval": (10, None, data.prefeval(folder)),
    }
    for file in sorted(folder.glob("xquad/xquad.*.json")):
        sets[file.stem] = (1, None, data.xquad(file))
    report = Report("Recall quality")
    with scratch_folder() as scratch, serving(scratch) as server:
        admin = server.organization("quality")
        for name in chosen or sets:
            k, target, collections = sets[name]
            report.add(
                f"{name} recall@{k}", recall_at(k, admin, name, collections), at_least=target
            )
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
