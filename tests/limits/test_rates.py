"""Rates, on every transport. The limiter's clock stands still unless a test moves it."""

from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from tests.changes.streams import hear, over_sse, over_websocket, say, socket
from tests.mcp.test_mcp import LIST, calling, post
from tests.support.api import HTTP, Api, refused
from worklore import Worklore
from worklore.api.admission import REFUSALS_A_SECOND
from worklore.client import LimitExceeded, running
from worklore.core import limits
from worklore.core.errors import Throttled
from worklore.fairness import Holder, Limiter, Rates

STORY = """
scopes: [acme/ops, globex/ops]
users: {ana: {acme/ops: WRITER}, bob: {acme/ops: WRITER}, gus: {globex/ops: WRITER}}
"""
VIEWER = "{ viewer { __typename } }"


@pytest.fixture
def rated(load_world, server, monkeypatch):
    """A key may send two requests at once, and its organization three."""
    world, limiter = load_world(STORY), server.services.limiter
    rated = SimpleNamespace(**{name: world.api(name) for name in ("ana", "bob", "gus")})
    rated.now, rated.scope = limiter.clock(), world.path("acme/ops")
    monkeypatch.setattr(limiter, "_rested", {})
    monkeypatch.setattr(limiter, "clock", lambda: rated.now)
    monkeypatch.setattr(limiter, "rates", Rates(key=0.2, organization=0.3, burst_seconds=10))
    return rated


def ask(api):
    return HTTP.post(f"{api.url}/graphql", json={"query": VIEWER}, headers=api.headers)


def test_a_key_and_then_its_organization_run_out_and_another_tenant_does_not(rated, statements):
    assert [ask(rated.ana).status_code for _ in range(2)] == [200, 200]
    statements.clear()
    for _ in range(3):
        refusal = ask(rated.ana)
        assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "5")
    assert refusal.json()["errors"][0]["extensions"] == {"code": "LIMIT_EXCEEDED", "retryAfter": 5}
    assert "access/identify" not in statements

    rated.bob.call("viewer")  # Ana's refusals used up nothing of what they share
    with refused("LIMIT_EXCEEDED", "organization is over its rate"):
        rated.bob.call("viewer")
    rated.gus.call("viewer")
    rated.now += 5
    assert [ask(rated.ana).status_code for _ in range(2)] == [200, 429]


def test_sockets_streams_and_tools_draw_on_the_same_rate(rated):
    with socket(rated.ana, additional_headers=rated.ana.headers) as connection:
        say(connection, "connection_init")
        say(connection, "subscribe", id="1", payload={"query": VIEWER})
        assert [hear(connection)["type"] for _ in range(3)][1:] == ["next", "complete"]
        say(connection, "subscribe", id="2", payload={"query": VIEWER})
        assert hear(connection)["payload"][0]["extensions"]["retryAfter"] == 5
    with pytest.raises(ConnectionClosed, match=r"1013.*LIMIT_EXCEEDED"), over_websocket(rated.ana):
        pass
    for message in (LIST, calling("remember", text="Lost.", scope=rated.scope)):
        refusal = post(rated.ana, message)
        assert (refusal.status_code, refusal.headers["retry-after"]) == (429, "5")
        assert refusal.json()["error"]["data"] == {"code": "LIMIT_EXCEEDED"}

    rated.now += 10
    with over_sse(rated.ana):  # one request, and the tool's several operations are another
        assert "Lost" not in post(rated.ana, calling("recall", scope=rated.scope)).text
    assert post(rated.ana, LIST).status_code == 429


def test_naming_a_user_whom_the_key_may_not_act_for_is_no_way_round(rated):
    codes = [rated.gus.acting_for("x").post(VIEWER)["errors"][0]["extensions"] for _ in range(3)]
    assert [found["code"] for found in codes] == ["FORBIDDEN", "FORBIDDEN", "LIMIT_EXCEEDED"]


def test_the_client_waits_as_told_and_then_sends_even_a_write_again(rated, monkeypatch):
    def sleep(seconds):
        waits.append(seconds)
        rated.now += seconds

    waits = []
    monkeypatch.setattr(running, "time", SimpleNamespace(sleep=sleep))
    lore = Worklore(rated.ana.url, rated.ana.secret)
    for _ in range(3):
        lore.graphql("mutation { optOutSet(input: {optedOut: false}) { optedOut } }")
    assert len(waits) == 1 and 5 <= waits[0] < 6.5

    for impatient in ({"retries": 0}, {"timeout": 3}):
        with pytest.raises(LimitExceeded) as caught:
            Worklore(rated.ana.url, rated.ana.secret, **impatient).whoami()
        assert caught.value.retry_after in (4, 5)


def test_a_bad_key_costs_one_statement_and_soon_none(rated, statements):
    stranger = Api(rated.ana.url, f"bad-{rated.now}")
    assert {ask(stranger).status_code for _ in range(REFUSALS_A_SECOND + 5)} == {401}
    assert statements.count("access/identify") == REFUSALS_A_SECOND


@pytest.mark.parametrize("limit", ["REQUESTS_AT_ONCE", "BYTES_AT_ONCE"])
def test_what_an_organization_has_under_way_is_bounded(load_world, monkeypatch, limit):
    world = load_world(STORY)
    ana, bob, gus = map(world.api, ("ana", "bob", "gus"))
    with over_sse(ana, scope=world.path("acme/ops")):
        monkeypatch.setattr(limits, limit, 1 if limit == "REQUESTS_AT_ONCE" else 200)
        assert (ask(bob).status_code, ask(gus).status_code) == (429, 200)


def test_the_default_rates_allow_their_burst_and_their_pace_and_no_more():
    now = 1e6
    limiter, holder = Limiter(Rates(), lambda: now), Holder("key", "organization")
    for _ in range(limits.KEY_RATE * limits.BURST_SECONDS - 1):
        limiter.admit(holder)
    for _ in range(limits.KEY_RATE):
        now += 1 / limits.KEY_RATE
        limiter.admit(holder)
    with pytest.raises(Throttled):
        for _ in range(3):
            limiter.admit(holder)
