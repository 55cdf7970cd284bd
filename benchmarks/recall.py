"""Recall latency, start-up and memory, with 5,000 visible items over 7 scopes.

python -m benchmarks.recall DATA_FOLDER
"""

import statistics
import sys
import time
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


def main(folder: Path) -> None:
    items, questions = corpus(folder)
    warm_up = [f"{question} {lap}" for lap in range(2) for question in questions]
    measured, after_writes = questions[:-100], questions[-100:]
    report = Report(f"Recall over HTTP, {ITEMS:,} visible items over 7 scopes")

    with scratch_folder() as scratch:
        with serving(scratch) as server:
            _, agent, _ = load(server, items)

            def recall(question: str) -> None:
                agent.ask(RECALL, query=question)

            timed(recall, warm_up)  # a new JVM compiles as it goes
            with closing(open_embedder(ModelSettings(embedding_file="model.onnx"))) as fp32:
                timed(fp32.embed_query, warm_up[:200])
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
        with serving(scratch) as server:
            agent = Caller(server.url, agent.key)
            (first,) = timed(recall, questions[:1])

    typical, baseline = statistics.median(times), statistics.median(embedding)
    p99, written = statistics.quantiles(times, n=100)[-1], statistics.median(stale)
    report.add("Recall, median", typical, "ms")
    report.add("Embedding its query (fp32, one thread)", baseline, "ms")
    report.add("Recall over embedding", typical / baseline, "times", at_most=1.6)
    report.add("Recall, p99", p99, "ms")
    report.add("  over the median", p99 / typical, "times", at_most=3)
    report.add("Recall right after a write, median", written, "ms")
    report.add("  over the median", written / typical, "times", at_most=2)
    report.add("A bare viewer query, median", viewer, "ms")
    report.add("Writing one item, median", statistics.median(writes), "ms")
    report.add("Warm start", server.start_seconds, "s", at_most=20)
    report.add("First recall after it", first, "ms", at_most=500)
    report.add("Worklore and Neo4j, resident", megabytes, "MB", at_most=1500)
    report.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
