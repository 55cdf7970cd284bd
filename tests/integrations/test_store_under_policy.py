"""LangGraph's store, where policy or a user forbids keeping things."""

import pytest

from worklore import Worklore
from worklore.client import PolicyViolation
from worklore.integrations.langgraph import AwaitingApproval, WorkloreStore

STORY = """
scopes: [acme/pay]
users: {ana: {acme/pay: WRITER}}
agents: {bot: {home: acme/pay, actsForUsers: true}}
"""


def test_an_opt_out_and_session_only_mode_refuse_a_put(load_world):
    world = load_world(STORY)
    bot = world.api("bot")
    scopes = {("users", "{user}"): world.path("acme/pay")}
    store = WorkloreStore(scopes, client=Worklore(bot.url, bot.secret))
    store.put(("users", "ana"), "drink", {"text": "Likes tea."})
    assert store.search(("users", "ana"), query="tea")

    world.api("ana").call("optOutSet", "__typename", optedOut=True)
    assert store.search(("users", "ana"), query="tea") == []
    with pytest.raises(PolicyViolation, match="opted out"):
        store.put(("users", "ana"), "food", {"text": "Likes rice."})

    world.api("acme").call("policySet", scope=world.path("acme"), settings={"sessionOnly": True})
    with pytest.raises(PolicyViolation, match="session-only"):
        store.put(("users", "bob"), "food", {"text": "Likes rice."})


def test_a_put_that_waits_for_approval_says_so(load_world):
    world = load_world(STORY)
    ana, settings = world.api("ana"), {"dlp": {"emails": "APPROVE"}}
    world.api("acme").call("policySet", scope=world.path("acme"), settings=settings)
    store = WorkloreStore(world.path("acme/pay"), client=Worklore(ana.url, ana.secret))
    store.put(("notes",), "contact", {"text": "Ask the supplier."})
    with pytest.warns(AwaitingApproval, match="reviewer"):
        store.put(("notes",), "contact", {"text": "Ask bo@example.com."})
    assert store.get(("notes",), "contact").value == {"text": "Ask the supplier."}
