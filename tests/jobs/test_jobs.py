import secrets
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from worklore import access, jobs
from worklore.core.errors import NotFound, Unavailable
from worklore.core.values import Value
from worklore.jobs import leasing


class Countdown(Value):
    left: int = 3


DOOMED_WORKER = """
import os, sys
from tests.jobs.test_jobs import count_down, jobs
from worklore.graph import Graph

def die_half_way(tx, job):
    count_down(tx, job)
    os._exit(9)

jobs.Worker(Graph(*sys.argv[2:]), {sys.argv[1]: die_half_way}).step()
"""


@pytest.fixture
def kind(graph):
    name = f"test-{secrets.token_hex(4)}"
    yield name
    graph.script("MATCH (n:Job|Tally {kind: $kind}) DELETE n", kind=name)


def count_down(tx, job):
    left = job.read(Countdown).left
    tx._runner.run("CREATE (:Tally {kind: $kind, left: $left})", kind=job.kind, left=left).consume()
    return (
        jobs.more(Countdown(left=left - 1), steps=1)
        if left > 1
        else jobs.done(Countdown(left=0), steps=1)
    )


def failing(error):
    def handler(tx, job):
        count_down(tx, job)
        raise error

    return handler


def tallies(graph, kind):
    rows = graph.script("MATCH (n:Tally {kind: $kind}) RETURN n.left AS left", kind=kind)
    return sorted(row["left"] for row in rows)


def enqueue(graph, kind, left=3, **options):
    return graph.write(lambda tx: jobs.enqueue(tx, None, kind, Countdown(left=left), **options)).id


def read(graph, id):
    return graph.read(lambda tx: jobs.load(tx, [id]))[id]


def test_a_job_killed_half_way_is_finished_by_another_server(
    graph, neo4j, kind, clock, pytestconfig
):
    id = enqueue(graph, kind)
    survivor = jobs.Worker(graph, {kind: count_down})
    survivor.step()
    command = [sys.executable, "-c", DOOMED_WORKER, kind, neo4j.uri, neo4j.user, neo4j.password]
    assert subprocess.run(command, cwd=pytestconfig.rootpath).returncode == 9

    survivor.run_due()
    assert (read(graph, id).state, read(graph, id).progress) == ("RUNNING", {"steps": 1})

    clock.skip(minutes=3)
    survivor.run_due()
    job = read(graph, id)
    assert (job.state, job.progress, job.receipt, job.plan) == (
        "DONE",
        {"steps": 3},
        {"left": 0},
        {},
    )
    assert tallies(graph, kind) == [1, 2, 3]


def test_a_server_that_lost_its_lease_changes_nothing(graph, kind, clock):
    id = enqueue(graph, kind)
    stalled = graph.write(lambda tx: leasing.claim(tx, id, None))
    clock.skip(minutes=3)
    jobs.Worker(graph, {kind: count_down}).run_due()

    assert graph.write(lambda tx: leasing.advance(tx, stalled, None, count_down)) is None
    assert tallies(graph, kind) == [1, 2, 3]


def test_racing_servers_do_each_step_once(graph, kind):
    id = enqueue(graph, kind, left=25)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: jobs.Worker(graph, {kind: count_down}).run_due(), range(4)))

    assert read(graph, id).state == "DONE"
    assert tallies(graph, kind) == list(range(1, 26))


def test_a_job_exists_only_if_its_transaction_commits(graph, kind):
    def regret(tx):
        jobs.enqueue(tx, None, kind, Countdown())
        raise NotFound("user")

    with pytest.raises(NotFound):
        graph.write(regret)
    assert not jobs.Worker(graph, {kind: count_down}).step()


def test_asking_twice_gives_one_job_until_it_has_ended(graph, kind):
    with ThreadPoolExecutor(4) as pool:
        (first,) = set(pool.map(lambda _: enqueue(graph, kind, once="ana"), range(4)))
    jobs.Worker(graph, {kind: count_down}).run_due()
    assert enqueue(graph, kind, once="ana") != first


def test_a_failing_step_backs_off_and_is_given_up_without_quoting_text(graph, kind, clock, caplog):
    id = enqueue(graph, kind)
    worker = jobs.Worker(graph, {kind: failing(ValueError("a tenant's" + " secret"))})
    for attempt in range(1, leasing.ATTEMPTS):
        worker.step()
        job = read(graph, id)
        assert (job.state, job.attempts) == ("RUNNING", attempt)
        assert 2**attempt - 2 < (job.due_at - clock()).total_seconds() <= 2**attempt
        clock.skip(seconds=2**attempt)
    worker.step()

    assert read(graph, id).state == "FAILED"
    assert "tenant's secret" not in read(graph, id).error + caplog.text
    assert tallies(graph, kind) == []


def test_a_refused_step_fails_at_once(graph, kind):
    id = enqueue(graph, kind)
    jobs.Worker(graph, {kind: failing(NotFound("user"))}).run_due()
    assert read(graph, id).state == "FAILED"
    assert "No such user" in read(graph, id).error


def test_a_schedule_runs_once_a_period_among_all_servers(graph, kind, clock):
    schedule = jobs.Schedule(kind, timedelta(hours=1), count_down)
    workers = [jobs.Worker(graph, {}, [schedule]) for _ in range(2)]
    for minutes, rounds in [(0, 0), (61, 1), (30, 1), (31, 2)]:
        clock.skip(minutes=minutes)
        for worker in workers:
            worker.run_due()
        assert len(tallies(graph, kind)) == 3 * rounds

    workers[0].run_schedule(kind)
    assert len(tallies(graph, kind)) == 9
    assert read(graph, schedule.id).progress == {"steps": 3}


def test_the_thread_outlives_an_outage_and_takes_up_a_new_job(graph, kind, monkeypatch):
    tried, finished = threading.Event(), threading.Event()

    def down(tx):
        tried.set()
        raise Unavailable("Down.")

    worker = jobs.Worker(graph, {kind: lambda tx, job: finished.set() or jobs.done()})
    monkeypatch.setattr(worker, "_next", down)
    with worker.started():
        assert tried.wait(30)
        monkeypatch.undo()
        id = enqueue(graph, kind)
        assert finished.wait(30)
    assert read(graph, id).state == "DONE"


def test_a_job_is_seen_by_its_requester_and_by_those_who_audit_its_scope(load_world, graph, kind):
    world = load_world("company")

    def ask(tx, shared):
        caller = access.identify(tx, access.Credentials.of(world.api("ana").secret))
        scope = access.get_scope(tx, caller, world.path("acme/finance/ap"))
        return jobs.enqueue(tx, caller, kind, Countdown(), within=scope.lineage if shared else ())

    own, shared = (graph.write(lambda tx, s=s: ask(tx, s)).id for s in (False, True))
    jobs.Worker(graph, {kind: count_down}).run_due()

    expected = {"ana": [shared, own], "dee": [shared], "aud": [shared], "acme": [shared]}
    for caller in [*expected, "rev", "ana@TEST", "bot for ana", "globex", "operator"]:
        api = world.api(caller)
        listed = [job["id"] for job in api.call("jobs", "nodes { id }", kind=kind)["nodes"]]
        found = [id for id in (shared, own) if api.node(id, "Job", "id")]
        assert listed == found == expected.get(caller, []), caller
    assert world.api("ana").node(own, "Job", "state progress receipt requestedBy { handle }") == {
        "state": "DONE",
        "progress": {"steps": 3},
        "receipt": {"left": 0},
        "requestedBy": {"handle": "ana"},
    }
