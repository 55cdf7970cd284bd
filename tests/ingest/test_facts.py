import json

import pytest

from tests.ingest.files import ingest, stored
from tests.support.api import refused


class Model:
    """Reports each sentence that follows `Note that`, with the turns that hold it."""

    def __init__(self):
        self.prompts = []
        self.broken = False

    def complete(self, instructions, prompt):
        self.prompts.append(json.loads(prompt))
        found = [
            (t["number"], t["text"].partition("Note that ")[2]) for t in self.prompts[-1]["turns"]
        ]
        facts = [{"text": text, "turns": [number]} for number, text in found if text]
        facts.append({"text": "Made up.", "turns": [99]})
        return "Sorry." if self.broken else f"```json\n{json.dumps({'facts': facts})}\n```"


@pytest.fixture
def model(server, monkeypatch):
    monkeypatch.setitem(vars(server.services), "chat", Model())
    return server.services.chat


def chat(*turns):
    return json.dumps([{"role": "user", "content": turn} for turn in turns])


def facts(world, by="ana"):
    return [item for item in stored(world, by) if not item["thread"]]


def test_turns_are_a_thread_that_grows(world, graph, small_parts):
    turns = ["Yes.", *(f"Turn {number}." for number in range(15)), "Yes."]
    ingest(world, "ana", "chat.json", chat(*turns[:3]))
    assert ingest(world, "ana", "chat.json", chat(*turns)) == {"created": 14, "unchanged": 3}
    (found,) = graph.script(
        "MATCH path = (:Knowledge {id: $id})<-[:FOLLOWS*16]-() "
        "RETURN [n IN nodes(path) | n.text] AS all",
        id=stored(world)[0]["id"],
    )
    assert found["all"] == [f"user: {turn}" for turn in turns]


def test_extracting_needs_a_model(world):
    with refused("INVALID_INPUT", "WORKLORE_CHAT_URL"):
        ingest(world, "ana", "chat.json", chat("Hello."), extract=True)
    assert stored(world) == []


def test_a_fact_cites_its_turn_stays_private_and_goes_with_it(world, model):
    said = chat("Hello.", "Note that Ana likes tables.")
    assert ingest(world, "bot for ana", "chat.json", said, extract=True) == {
        "created": 2,
        "facts": 1,
    }
    (fact,) = facts(world)
    assert (fact["text"], fact["private"]) == ("Ana likes tables.", True)
    assert fact["source"] == "chat.json, conversation, turn 2"
    assert fact["citation"]["turns"] == [{"text": "user: Note that Ana likes tables."}]

    assert ingest(world, "bot for ana", "chat.json", said, extract=True) == {"unchanged": 2}
    assert len(model.prompts) == 1
    ingest(world, "bot for ana", "chat.json", said.replace("tables", "lists"), extract=True)
    assert [fact["text"] for fact in facts(world)] == ["Ana likes lists."]
    ingest(world, "bot for ana", "chat.json", chat("Hello."))
    assert facts(world) == []


def test_a_recalled_memory_that_is_extracted_again_50_times_is_one_item(world, model):
    world.remember("wide", scope="acme", text="Invoices pass two checks.")
    world.remember("mine", by="ana", scope="acme", actor="ana", text="Ana is unwell.")
    for number in range(50):
        echo = "Ana likes tables." if number % 2 else "ana  likes tables"
        said = chat("Note that invoices pass two checks.", f"Note that {echo}")
        ingest(world, "ana", f"chat-{number}.json", said, extract=True)
    (fact,) = facts(world)
    assert (fact["version"], fact["confidence"]) == (1, 0.7)
    assert set(model.prompts[-1]["known"]) == {"Invoices pass two checks.", "ana  likes tables"}
    ingest(world, "ana", "chat-0.json", chat("Hello."))
    assert len(facts(world)) == 1


def test_after_the_model_fails_another_run_extracts(world, model):
    said, model.broken = chat("Note that Ana likes tables."), True
    with refused("UNAVAILABLE", "ingest the source again"):
        ingest(world, "ana", "chat.json", said, extract=True)
    model.broken = False
    assert ingest(world, "ana", "chat.json", said, extract=True) == {"unchanged": 1, "facts": 1}
