"""The comparison's own logic. No peer is installed, and nothing is timed."""

import json
from itertools import islice
from xml.etree import ElementTree

import pytest

from benchmarks.harness import Report
from benchmarks.peers import chart, rounds, trial, workload
from benchmarks.peers.results import Results, Row, judge

ROWS = [
    Row("Worklore (int8, its default)", "worklore", 2, 4, 500, 20, 0, 900, 0.75),
    Row("Quick <reader>", "peer", 12, 30, 50, 20, 0, 100, 0.5),
    Row("Quick writer", "peer", 40, 90, 125, 20, 0, 450, 0.6),
    Row("Everything", "unscoped", 5, 9, 400, 20, 77),
]


@pytest.fixture
def work(tmp_path):
    def sample(name):
        turns = [{"speaker": name, "text": f"fact {n}", "dia_id": f"D1:{n}"} for n in range(12)]
        return {
            "conversation": {"session_1": turns, "session_1_date_time": "1:56 pm on 8 May, 2023"},
            "qa": [
                {"question": f"{name} first?", "evidence": ["D1:0"], "category": 1},
                {"question": f"{name} both?", "evidence": ["D1:1", "D1:11"], "category": 1},
            ],
        }

    (tmp_path / "locomo").mkdir()
    (tmp_path / "locomo/conversations.json").write_text(json.dumps([sample("Ana"), sample("Lee")]))
    return workload.build(tmp_path, workload.Size(items=70, queries=9, seconds=0, conversations=1))


def test_no_query_or_visible_item_is_repeated(work):
    queries = [*(q.text for q in work.questions), *work.timed, *islice(work.more_queries(), 50)]
    assert len(set(queries)) == 2 + 9 + 50
    assert [len(items) for items in work.visible.values()] == [10] * 7
    assert len({item.text for items in work.visible.values() for item in items}) == 70
    assert [decoy.text for decoy in work.decoys] == work.timed


def test_a_store_that_leaks_is_scored_and_caught(work):
    class Leaky:
        def search(self, query, scopes, limit):
            return ["decoy-0", *(item.id for item in work.conversations[scopes[0]])][:limit]

    inspector = trial.Inspector()
    assert trial.quality(Leaky(), work, inspector) == (1 + 0.5) / 2
    assert inspector.strays == ["decoy-0", "decoy-0"]


def test_the_rounds_write_each_item_and_ask_each_timed_query_once(work):
    class Notebook:
        def __init__(self):
            self.written, self.asked = [], []

        def write(self, scope, items):
            self.written += [item.id for item in items]

        def search(self, query, scopes, limit):
            self.asked.append(query)
            return ["item-0"] if scopes == workload.VIEW else []

    store = Notebook()
    taking = trial.Trial(store, "", work)
    for _, (step, *arguments) in rounds.steps(work.size):
        getattr(taking, step)(*arguments)
    assert sorted(id for id in store.written if "item" in id) == sorted(
        f"item-{number}" for number in range(70)
    )
    assert sorted(query for query in store.asked if query in work.timed) == sorted(work.timed)
    (figures,) = taking.figures().values()
    row = Row("Notebook", "peer", **figures)
    assert (row.served, row.strays, row.locomo) == (1, 0, 0)


def test_each_target_is_judged_against_the_peer_that_is_best_at_it():
    report = Report("")
    judge(ROWS, report)
    assert [(what, shown, met) for what, shown, _, met in report.rows] == [
        ("Median, against Quick <reader>", "6 times", True),
        ("Median, against Everything", "2.5 times", True),
        ("Throughput, against Quick writer", "4 times", False),
        ("Bulk writes, against Quick writer", "2 times", False),
        ("LoCoMo, against Quick writer", "1.25 times", True),
        ("Items out of scope, in all scoped searches", "0", True),
    ]


def test_figures_from_another_workload_stay_out_of_the_table(tmp_path):
    Results(tmp_path, "small").save("old", ROWS[:1])
    Results(tmp_path, "large").save("new", ROWS[1:])
    assert Results(tmp_path, "large").read(["old", "new", "absent"]) == ROWS[1:]


def test_the_chart_names_every_row():
    texts = set(ElementTree.fromstring(chart.draw(ROWS, "A caption")).itertext())
    assert {"A caption", "0.750", *(row.label for row in ROWS)} <= texts
