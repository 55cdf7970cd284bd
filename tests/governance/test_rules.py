import json

import pytest

from tests.support.api import refused
from worklore.knowledge import retention

STORY = """
scopes: [acme/ops, acme/legal]
users:
  ana: {acme/ops: WRITER}
agents:
  bot: {home: acme/ops, actsForUsers: true}
"""
CARD = "4111 1111 1111 1111"


@pytest.fixture
def world(load_world):
    return load_world(STORY)


def test_dlp_reads_every_field_of_an_item(world):
    ana, here = world.api("ana"), {"scope": world.path("acme/ops"), "text": "Pay."}
    given = dict.fromkeys(("text", "key", "source", "thread", "session"), CARD)
    for field, value in (given | {"tags": [CARD], "metadata": {"a": CARD}}).items():
        with refused("POLICY_VIOLATION", f"items[0].{field}") as caught:
            ana.remember(**here | {field: value})
        assert "4111" not in json.dumps(caught.value.error)

    world.set_policy("acme", dlp={"emails": "REDACT", "paymentCards": "APPROVE"})
    mail = ana.remember("text", **here | {"text": "Ask jo@example.com."})
    assert mail == {"text": "Ask [REDACTED:EMAILS]."}
    assert ana.remember("status", **here, source=CARD) == {"status": "PENDING"}
    with refused("POLICY_VIOLATION", "reviewer"):
        ana.remember(**here, source=CARD, actor="ana")
    with refused("POLICY_VIOLATION", "cannot be redacted"):
        ana.remember(**here, key="jo@example.com")
    with refused("POLICY_VIOLATION", "EMAILS"):
        world.api("operator").remember(scope="platform", text="Ask jo@example.com.")


def test_a_run_is_redacted_and_a_review_refused(world):
    run = world.api("bot").call(
        "runRecord", "run { id output }", scope=world.path("acme/ops"), input={}, output={"a": CARD}
    )["run"]
    assert run["output"] == {"a": "[REDACTED:PAYMENT_CARDS]"}
    with refused("POLICY_VIOLATION", "note"):
        world.api("acme").call("runReview", run=run["id"], verdict="REJECTED", note=CARD)


def test_privacy_settings_hold_on_the_next_request(world):
    world.remember("wide", scope="platform")
    world.remember("hers", "bot for ana")
    for settings, left in (
        ({"platformGuidance": False}, ["hers"]),
        ({"recallUserKnowledge": False}, []),
    ):
        world.set_policy("acme/ops", **settings)
        assert world.recall("bot for ana") == left
    world.set_policy("acme/ops", recordUserKnowledge=False)
    with refused("POLICY_VIOLATION", "recordUserKnowledge"):
        world.remember("more", "bot for ana")


def test_nothing_outlives_its_session(world, clock):
    world.set_policy("acme", sessionOnly=True)
    for lasting in ({}, {"session": "s", "expiresAt": clock.after(days=2)}):
        with refused("POLICY_VIOLATION", "session-only"):
            world.remember("kept", "bot for ana", **lasting)
    world.remember("brief", "bot for ana", session="s")

    assert world.api("bot for lee").call("sessionEnd", "count", session="s") == {"count": 0}
    assert world.api("bot for ana").call("sessionEnd", "count", session="s") == {"count": 1}
    assert world.recall("bot for ana", session="s") == []


def test_retention_destroys_by_kind_but_not_under_hold(world, clock, graph):
    world.remember("old", scope="acme/ops")
    world.remember("skill", scope="acme/ops", kind="SKILL")
    world.remember("held", scope="acme/legal")
    world.remember("brief", "bot", session="s")
    world.set_policy("acme", retentionDays={"memory": 30})
    world.set_policy("acme/legal", legalHold=True)
    with refused("POLICY_VIOLATION", "legal hold"):
        world.forget("acme", "held")

    for days, left in ((9, {"old", "skill", "held"}), (22, {"skill", "held"})):
        clock.skip(days=days)
        while graph.write(retention.expire):
            pass
        assert world.survey("acme")["items"] | world.survey("bot")["items"] == left


def test_an_opt_out_is_one_users_and_can_be_undone(world):
    for user in ("ana", "guest"):
        world.remember(user, f"bot for {user}")
    guest = world.api("bot for guest")

    guest.call("optOutSet", optedOut=True)
    assert (world.recall("bot for guest"), world.recall("bot for ana")) == ([], ["ana"])
    with refused("POLICY_VIOLATION", "opted out"):
        guest.remember(text="More.")
    run = guest.call("runRecord", "run { input }", scope=world.path("acme/ops"), input=1, output=2)
    assert run == {"run": {"input": None}}

    guest.call("optOutSet", optedOut=False)
    assert world.recall("bot for guest") == ["guest"]


def test_recall_does_not_wait_for_the_retention_job(world, clock):
    world.remember("wide", scope="acme")
    world.remember("near", scope="acme/ops")
    world.set_policy("acme/ops", retentionDays={"memory": 1})
    assert world.recall("ana", "acme/ops") == ["near", "wide"]

    clock.skip(days=2)
    assert world.recall("ana", "acme/ops") == ["wide"]
