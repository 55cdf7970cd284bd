"""Recall latency, bulk writes, start-up and memory, with 5,000 visible items over 7 scopes.

python -m benchmarks.recall DATA_FOLDER
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks import data
from benchmarks.harness import Caller, Report, Server, median, scratch_folder, serving, timed
from worklore.providers import ModelSettings, open_embedder

ITEMS = 5_000
LEVELS = ("DEPARTMENT", "DEPARTMENT", "GROUP", "GROUP", "WORKSPACE")
RECALL = """query($query: String!) { recall(input: {query: $query}) {
  prompt tokens used items { score distance knowledge { id text } }
} }"""


def corpus(folder: Path) -> tuple[list[dict[str, Any]], list[str]]:
    """Conversation turns, numbered so that each is distinct, and questions that never repeat."""
    conversations = list(data.locomo(folder))
    turns = [item for conversation in conversations for item in conversation.items]
    items = [
        turn | {"text": f"{turn['text']} ({number})"}
        for number, turn in enumerate(islice(cycle(turns), ITEMS))
    ]
    questions = (question for one in conversations for question, _ in one.questions)
    return items, list(dict.fromkeys(questions))


def load(server: Server, items: list[dict[str, Any]]) -> tuple[Caller, Caller, float]:
    """An admin, an agent that sees everything from its home, and the items written a second."""
    admin, paths = server.organization("acme"), ["acme"]
    for depth, level in enumerate(LEVELS):
        admin.do("scopeCreate", parent=paths[-1], level=level, slug=f"s{depth}")
        paths.append(f"{paths[-1]}/s{depth}")
    admin.do("agentCreate", handle="agent", home=paths[-1], writeScopes=["AGENT"])
    writers = [(server.operator(), "platform"), *((admin, path) for path in paths)]
    share = -(-len(items) // len(writers))
    started = time.perf_counter()
    for number, (writer, scope) in enumerate(writers):
        writer.remember([i | {"scope": scope} for i in items[number * share :][:share]])
    return admin, admin.as_actor("agent"), len(items) / (time.perf_counter() - started)


def rate_over_two_connections(server: Server, items: list[dict[str, Any]]) -> float:
    """One batch is stored while the next is embedded."""
    key, mine = server.organization("two").key, [item | {"scope": "two"} for item in items]
    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda half: Caller(server.url, key).remember(half), (mine[::2], mine[1::2])))
    return len(items) / (time.perf_counter() - started)


def main(folder: Path) -> None:
    items, questions = corpus(folder)
    warm_up, measured, after_writes = questions[:200], questions[200:-50], questions[-50:]
    report = Report(f"Recall over HTTP, {ITEMS:,} visible items over 7 scopes")
    with closing(open_embedder(ModelSettings())) as embedder:
        started = time.perf_counter()
        embedder.embed([item["text"] for item in items])
        embedder_rate = len(items) / (time.perf_counter() - started)

    with scratch_folder() as scratch:
        with serving(scratch) as server:
            # A new JVM plans and compiles as it goes, so another tenant's items go first.
            started = time.perf_counter()
            server.organization("first").remember([i | {"scope": "first"} for i in items[:2000]])
            cold_rate = 2000 / (time.perf_counter() - started)
            _, agent, write_rate = load(server, items)

            def recall(question: str) -> None:
                agent.ask(RECALL, query=question)

            timed(recall, warm_up)
            with closing(open_embedder(ModelSettings(embedding_file="model.onnx"))) as fp32:
                timed(fp32.embed_query, warm_up)
                times, embedding = [], []
                for start in range(0, len(measured), 100):  # in turns, so both see one machine
                    times += timed(recall, measured[start : start + 100])
                    embedding += timed(fp32.embed_query, measured[start : start + 100])
            writes, stale = [], []
            for question in after_writes:
                writes += timed(lambda q: agent.remember([{"text": f"Asked: {q}"}]), [question])
                stale += timed(recall, [question])
            viewer = median(lambda _: agent.ask("{ viewer { environment } }"), range(300))
            megabytes = server.megabytes()
            paired_rate = rate_over_two_connections(server, items)
        with serving(scratch) as server:
            agent = Caller(server.url, agent.key)
            (first,) = timed(recall, questions[:1])

    typical, baseline = statistics.median(times), statistics.median(embedding)
    report.add("Recall, median", typical, "ms")
    report.add("Recall, p99", statistics.quantiles(times, n=100)[-1], "ms")
    report.add("Embedding its query (fp32, one thread)", baseline, "ms")
    report.add("Recall over embedding", typical / baseline, "times", at_most=2.5)
    report.add("Recall right after a write, median", statistics.median(stale), "ms")
    report.add("A bare viewer query, median", viewer, "ms")
    report.add("Writing one item, median", statistics.median(writes), "ms")
    report.add("Bulk writes, the first 2,000 of a new server", cold_rate, "a second")
    report.add("Bulk writes", write_rate, "a second")
    report.add("The embedder alone", embedder_rate, "a second")
    report.add("Bulk writes over the embedder", 100 * write_rate / embedder_rate, "%", at_least=70)
    report.add("Bulk writes, two connections", paired_rate, "a second")
    report.add("  over the embedder", 100 * paired_rate / embedder_rate, "%", at_least=70)
    report.add("Warm start", server.start_seconds, "s", at_most=20)
    report.add("First recall after it", first, "ms")
    report.add("Worklore and Neo4j, resident", megabytes, "MB", at_most=1500)
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
