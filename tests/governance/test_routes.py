from tests.governance.test_approval import HERE, STORY, decide, served
from worklore.policy import Policy
from worklore.workflows import screening
from worklore.workflows.definition import Definition


def test_what_an_agent_ingests_waits_once(load_world):
    world = load_world(STORY)
    upload = {"scope": world.path(HERE), "about": "ALL", "source": "a.txt", "content": "Pay early."}
    for _ in range(2):
        world.api("bot").call("ingest", **upload)
    (proposal,) = world.api("rev").call("inbox", "nodes { id }", first=5)["nodes"]
    assert served(world) == []

    decide(world, {"proposal": proposal})
    world.api("bot").call("ingest", **upload)
    assert served(world) == ["Pay early."]


def test_a_workflow_is_redacted_in_its_names_and_settings():
    step = {"key": "a", "kind": "CODE", "name": "Charge 4111 1111 1111 1111"}
    given = Definition.model_validate({"steps": [step | {"settings": {"password": "x7!kQ92mzp"}}]})

    (kept,) = screening.redacted(given, Policy().dlp_rules.redacting).steps

    assert kept.name == "Charge [REDACTED:PAYMENT_CARDS]"
    assert kept.settings == {"password": "[REDACTED:CREDENTIALS]"}
