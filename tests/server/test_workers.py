import time

import httpx
import psutil

from tests.support.processes import refusal, serving


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def workers_of(server):
    def is_worker(child):
        try:
            return "--multiprocessing-fork" in child.cmdline()
        except psutil.Error:
            return False

    return set(filter(is_worker, psutil.Process(server.process.pid).children()))


def test_workers_share_a_port_are_replaced_and_leave_with_their_parent(load_world, neo4j, tmp_path):
    world = load_world("invoice_checks")
    where = {"scope": world.path("acme/payables")}
    with serving(tmp_path, neo4j, workers=2) as server:
        ana = world.api("ana").at(server.url)
        first, second = workers_of(server)

        first.kill()
        (third,) = until(lambda: workers_of(server) - {first, second})
        assert httpx.get(f"{server.url}/health", timeout=120).status_code == 200

        second.suspend()  # so only the replacement can answer
        try:
            assert httpx.get(f"{server.url}/health", timeout=120).status_code == 200
            assert "three" in ana.call("recall", "prompt", **where)["prompt"]
        finally:
            second.resume()

        server.process.kill()
        until(lambda: not (alive(second) or alive(third)))


def test_a_worker_that_cannot_start_says_why(neo4j, tmp_path):
    assert "refused the user" in refusal(tmp_path, neo4j_uri=neo4j.uri, workers=2)
