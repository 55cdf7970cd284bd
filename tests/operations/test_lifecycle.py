"""Probes, metrics across workers, and stopping."""

import http.client
import json
import re
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import httpx
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.jobs.test_jobs import enqueue, read
from tests.server.test_workers import until, workers_of
from tests.support.api import HTTP
from tests.support.processes import serving
from worklore import jobs
from worklore.core.errors import Unavailable


@pytest.fixture
def collector(monkeypatch):
    """The names of the spans that arrive by OTLP."""
    names = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
                names.extend(span.name for scope in resource.scope_spans for span in scope.spans)
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield names
        server.shutdown()


def probes(server):
    answers = (HTTP.get(f"{server.url}/health/{probe}") for probe in ("live", "ready"))
    return [(answer.status_code, answer.json()["status"]) for answer in answers]


def test_readiness_follows_the_database_and_liveness_does_not(server, monkeypatch):
    def down():
        raise Unavailable("Down.")

    until(lambda: probes(server) == [(200, "ok"), (200, "ok")])
    monkeypatch.setattr(server.services.graph, "ping", down)
    assert probes(server) == [(200, "ok"), (503, "unavailable")]
    monkeypatch.setattr(server.services.stopping, "is_set", lambda: True)
    assert probes(server) == [(200, "ok"), (503, "stopping")]


def test_metrics_are_off_until_a_token_is_set(operator):
    assert HTTP.get(f"{operator.url}/metrics", headers=operator.headers).status_code == 404


def test_workers_sum_their_metrics_and_stop_gracefully(operator, neo4j, collector, tmp_path, capfd):
    settings = {"workers": 2, "metrics_token": "scrape", "log_requests": True}
    with serving(tmp_path, neo4j, warm_up_seconds=0, **settings) as server:
        api, body = operator.at(server.url), b'{"query": "{ viewer { __typename } }"}'

        def scrape(key):
            return httpx.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {key}"})

        for resting in workers_of(server):  # so that each of the two answers one
            resting.suspend()
            try:
                httpx.post(f"{server.url}/graphql", content=body, headers=api.headers, timeout=120)
                httpx.get(f"{server.url}/health/live", timeout=120)
            finally:
                resting.resume()
        assert scrape(api.secret).status_code == 401
        assert re.search(r'operations_total\{field="viewer".* 2\.0', scrape("scrape").text)

        # A request that has begun, and whose body is still to come when the signal arrives.
        slow = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=120)
        framing = {"Content-Length": str(len(body)), "Expect": "100-continue"}
        slow.request("POST", "/graphql", headers=api.headers | framing)
        assert slow.sock.recv(25) == b"HTTP/1.1 100 Continue\r\n\r\n"
        server.process.terminate()
        until(lambda: len(workers_of(server)) == 1)
        slow.send(body)
        assert json.load(slow.getresponse()) == {"data": {"viewer": {"__typename": "Viewer"}}}
        assert server.process.wait(120) == 0

    assert collector.count("query viewer") == 3
    logged = [json.loads(line) for line in capfd.readouterr().err.splitlines() if line[:1] == "{"]
    assert len({line["pid"] for line in logged if line["message"] == "query viewer"}) == 2


def test_a_worker_that_stops_in_a_slow_step_hands_its_lease_back(graph, monkeypatch):
    kind, begun, over = f"test-{secrets.token_hex(4)}", threading.Event(), threading.Event()

    def model(inputs):
        begun.set()
        over.wait()
        return inputs

    def slow(tx, job):
        tx.outside(model, ["text"])
        return jobs.done(None, slow=1)

    monkeypatch.setattr(jobs.worker, "_STOP_SECONDS", 0.01)
    id = enqueue(graph, kind)
    try:
        with jobs.Worker(graph, {kind: slow}).started():
            assert begun.wait(120)
        until(lambda: read(graph, id).lease is None)
        assert jobs.Worker(graph, {kind: lambda tx, job: jobs.done(None, quick=1)}).step()
        assert read(graph, id).progress == {"quick": 1}
    finally:
        over.set()
        graph.script("MATCH (job:Job {kind: $kind}) DELETE job", kind=kind)
