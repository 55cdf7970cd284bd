"""Recall quality on public data, loaded and queried over HTTP with default settings.

python -m benchmarks.quality DATA_FOLDER [SET ...] [--reranker MODEL] [--every N]
"""

import argparse
import statistics
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.harness import Caller, Report, scratch_folder, serving
from worklore.providers import ModelSettings, open_embedder

RECALL = """query($scope: String!, $query: String!, $limit: Int!) {
  recall(input: {scope: $scope, query: $query, limit: $limit, budget: 100000}) {
    items { knowledge { id } }
  }
}"""


@dataclass(frozen=True)
class Task:
    k: int
    target: float | None
    """None: whatever dense search alone achieves."""
    collections: Iterable[data.Collection]


@dataclass(frozen=True)
class Answer:
    found: list[bool]
    """For each item served, whether it is a right one."""
    right: int
    milliseconds: float = 0


def recall_at(k: int, answers: Sequence[Answer]) -> float:
    """The mean share of each question's right answers that are among the first k items."""
    return statistics.mean(sum(answer.found[:k]) / answer.right for answer in answers)


def _served(admin: Caller, name: str, task: Task) -> Iterator[Answer]:
    for number, collection in enumerate(task.collections):
        slug = f"{name}-{number}"
        admin.do("scopeCreate", parent="quality", level="WORKSPACE", slug=slug)
        scope = f"quality/{slug}"
        ids = admin.remember([item | {"scope": scope} for item in collection.items])
        for question, right in collection.questions:
            started = time.perf_counter()
            items = admin.ask(RECALL, scope=scope, query=question, limit=task.k)["items"]
            taken = (time.perf_counter() - started) * 1000
            wanted = {ids[position] for position in right}
            yield Answer([item["knowledge"]["id"] in wanted for item in items], len(right), taken)


def _serve_all(tasks: dict[str, Task], reranker: str = "") -> dict[str, list[Answer]]:
    with scratch_folder() as scratch, serving(scratch, WORKLORE_RERANKER_MODEL=reranker) as server:
        admin = server.organization("quality")
        return {name: list(_served(admin, name, task)) for name, task in tasks.items()}


def _dense(task: Task) -> Iterator[Answer]:
    """The same model's cosine with each item's best passage, and nothing else."""
    with closing(open_embedder(ModelSettings())) as embedder:
        for collection in task.collections:
            items = embedder.embed([item["text"] for item in collection.items])
            vectors = np.concatenate([item.vectors for item in items])
            starts = np.cumsum([0] + [len(item.vectors) for item in items[:-1]])
            for question, right in collection.questions:
                cosines = vectors @ embedder.embed_query(question).vector
                best = np.argsort(-np.maximum.reduceat(cosines, starts))[: task.k]
                yield Answer([position in right for position in best.tolist()], len(right))


def _tasks(folder: Path, chosen: list[str], every: int) -> dict[str, Task]:
    tasks = {
        "locomo": Task(10, 0.78, data.locomo(folder)),
        "or-sharc": Task(5, 0.93, data.or_sharc(folder)),
        "prefeval": Task(10, None, data.prefeval(folder)),
    }
    for file in sorted(folder.glob("xquad/xquad.*.json")):
        tasks[file.stem] = Task(1, 0.92, data.xquad(file))
    if unknown := set(chosen) - set(tasks):
        raise SystemExit(f"No set is named {', '.join(unknown)}. Choose from: {', '.join(tasks)}.")

    def thinned(task: Task) -> Task:
        fewer = [replace(one, questions=one.questions[::every]) for one in task.collections]
        return replace(task, collections=fewer)

    return {name: thinned(tasks[name]) for name in chosen or tasks}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--reranker", metavar="MODEL", help="also measure with this cross-encoder")
    parser.add_argument("--every", metavar="N", type=int, default=1, help="ask each Nth question")
    options = parser.parse_args()

    tasks = _tasks(options.folder, options.sets, options.every)
    plain = _serve_all(tasks)
    reranked = _serve_all(tasks, options.reranker) if options.reranker else {}
    report = Report("Recall quality")
    for name, task in tasks.items():
        k, answers = task.k, plain[name]
        dense, half = recall_at(k, list(_dense(task))), len(answers) // 2
        report.add(f"{name} recall@{k}", recall_at(k, answers), at_least=task.target or dense)
        report.add("  first half of the questions", recall_at(k, answers[:half]))
        report.add("  second half", recall_at(k, answers[half:]))
        report.add("  dense search alone", dense)
        if reranked:
            report.add("  with the reranker", recall_at(k, reranked[name]))
            for label, run in (("without", answers), ("with", reranked[name])):
                if k > 1:
                    report.add(f"  recall@1 {label} it", recall_at(1, run))
                taken = statistics.median(answer.milliseconds for answer in run)
                report.add(f"  median time {label} it", taken, "ms")
    report.finish()


if __name__ == "__main__":
    main()
