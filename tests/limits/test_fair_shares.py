"""One tenant cannot starve another. Work is held by events here, so no test depends on speed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import numpy as np
import pytest

from tests.limits.test_rates import STORY
from tests.server.test_workers import until
from worklore.fairness import FairPool
from worklore.providers import ModelSettings
from worklore.providers.embedding import PassageEmbedder
from worklore.telemetry.calls import CALL, Call


def submit(pool, tenant, work, *arguments):
    token = CALL.set(Call(organization=tenant))
    try:
        return pool.submit(work, *arguments)
    finally:
        CALL.reset(token)


def test_tenants_take_turns_however_much_each_has_queued():
    order, gate = [], threading.Event()
    with FairPool(1, "test", reserve=False) as pool:
        submit(pool, "a", gate.wait)
        for tenant in "aaaabbc":
            submit(pool, tenant, order.append, tenant)
        submit(pool, "d", order.append, "cancelled").cancel()
        failing = submit(pool, "d", lambda: 1 / 0)
        gate.set()
    assert "".join(order) == "abcabaa"
    assert isinstance(failing.exception(), ZeroDivisionError)


@pytest.mark.parametrize("linger", [0, 0.0002])
def test_no_work_is_lost_to_a_thread_that_is_just_leaving(monkeypatch, linger):
    monkeypatch.setattr("worklore.fairness.pool._LINGER_SECONDS", linger)
    with FairPool(4, "test") as pool, ThreadPoolExecutor(4) as senders:
        answers = senders.map(lambda n: submit(pool, str(n % 3), abs, -n).result(60), range(2000))
        assert list(answers) == list(range(2000))
    assert (pool._free, pool._lingering) == (4, [])


def test_each_greedy_tenant_leaves_room_for_the_next():
    gate = threading.Event()
    with FairPool(16, "test") as pool:
        held = [submit(pool, tenant, gate.wait) for tenant in "abcd" for _ in range(50)]
        try:
            assert submit(pool, "e", lambda: "served").result(120) == "served"
            assert [pool._held[tenant] for tenant in "abcd"] == [8, 4, 2, 1]
        finally:
            gate.set()
    assert all(future.result() for future in held)
    assert (pool._free, pool._held, pool._waiting) == (16, {}, {})


@pytest.mark.parametrize("flood", ["recall", "remember"])
def test_a_tenant_whose_work_hangs_holds_up_nobody_else(load_world, server, monkeypatch, flood):
    """More requests than there are threads, each of them stuck in the model."""
    world, gate = load_world(STORY), threading.Event()
    ana, gus, services = world.api("ana"), world.api("gus"), server.services
    tenant = world.api("acme").call("scope", "id", path=world.path("acme"))["id"]
    ana.remember(scope=world.path("acme/ops"), text="Something to rank.")
    method = "embed_query" if flood == "recall" else "embed"
    embed = getattr(services.embedder, method)

    def hanging(given):
        if "flood" in str(given):
            gate.wait()
        return embed(given)

    def send(_):
        given = f'scope: "{world.path("acme/ops")}"'
        query = {
            "recall": f'{{ recall(input: {{{given}, query: "flood"}}) {{ prompt }} }}',
            "remember": f"mutation {{ remember(input: {{items: [{{{given}, "
            'text: "flood"}]}) { __typename } }',
        }[flood]
        return client.post(f"{ana.url}/graphql", json={"query": query}, headers=ana.headers).json()

    monkeypatch.setattr(services.embedder, method, hanging)
    pool = services.composer._pool if flood == "recall" else services.writers
    count = max(pool._max_workers, services.readers._max_workers) + 2
    with httpx.Client(timeout=120, trust_env=False) as client, ThreadPoolExecutor(count) as senders:
        answers = senders.map(send, range(count))
        try:
            until(lambda: pool._held[tenant] + len(pool._waiting.get(tenant, ())) == count)
            here = world.path("globex/ops")
            gus.remember(scope=here, text="Lunch is at noon.")
            assert "noon" in gus.call("recall", "prompt", scope=here, query="lunch")["prompt"]
        finally:
            gate.set()
    assert all("errors" not in answer for answer in answers)


def test_the_model_is_shared_by_tenant_and_not_by_request():
    order, gate = [], threading.Event()

    def encode(texts):
        gate.wait()
        order.append(texts[0][0])
        return np.ones((1, 2), np.float32)

    model = SimpleNamespace(
        encode=encode, count=len, max_tokens=500, dimensions=2, identity="", batch=1, workers=1
    )
    embedder = PassageEmbedder(model, ModelSettings(embedding_workers=1))

    def queued():
        return sum(map(len, list(embedder._pool._waiting.values())))

    with FairPool(32, "requests") as requests:
        try:
            for number in range(8):
                submit(requests, "a", embedder.embed, [f"a {number}", f"a {number} again"])
            until(lambda: queued() == 15)
            submit(requests, "b", embedder.embed, ["b", "b again"])
            until(lambda: queued() == 17)
        finally:
            gate.set()
    assert "".join(order).startswith("aababa")
