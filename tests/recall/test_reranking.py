import pytest

from worklore.core.errors import StartupError
from worklore.providers import ModelSettings, open_reranker
from worklore.providers.settings import DEFAULT_MODEL

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
OPS = "acme/ops"
QUERY = "How many people live in Berlin?"
ANSWER = "Berlin had a population of 3,520,031 registered inhabitants."
ECHO = "How do people get to Berlin?"


@pytest.fixture(scope="module")
def reranker():
    settings = ModelSettings(reranker_model=MODEL, reranker_file="model.safetensors")
    return open_reranker(settings.model_copy(update={"reranker_depth": 3}))


@pytest.fixture
def world(load_world):
    world = load_world("{scopes: [acme/ops], users: {ana: {acme/ops: WRITER}}}")
    for name, text in {"echo": ECHO, "soup": "Soup is at noon.", "bus": "Take the bus."}.items():
        world.remember(name, scope=OPS, text=text)
    return world


@pytest.fixture
def turn_on(server, reranker, monkeypatch):
    return lambda: monkeypatch.setattr(server.services.composer, "reranker", reranker)


def test_it_is_off_by_default(server):
    assert server.services.composer.reranker is None


def test_converted_weights_give_the_scores_on_the_models_card(reranker):
    texts = [
        f"{ANSWER[:-1]} in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    assert reranker.judge(QUERY, texts).tolist() == pytest.approx([8.607, -4.320], abs=0.5)


def test_it_abstains_on_a_script_that_it_cannot_read_and_survives_any_text(reranker):
    assert not reranker.judge("ใครเป็นผู้อนุมัติใบแจ้งหนี้", [ANSWER, ECHO]).any()
    assert len(reranker.judge("why? " * 1_000, ["! " * 1_000, "[SEP] \ud800"])) == 2


def test_it_puts_the_answer_before_an_echo_of_the_question(world, turn_on):
    world.remember("answer", scope=OPS, text=ANSWER)
    assert world.recall("ana", at=OPS, query=QUERY)[:2] == ["echo", "answer"]

    turn_on()

    assert world.recall("ana", at=OPS, query=QUERY)[:2] == ["answer", "echo"]
    selection = "items { scoreParts { reranker borrowed } }"
    parts = [one["scoreParts"] for one in world.view("ana", selection, OPS, query=QUERY)["items"]]
    assert [part["reranker"] > 0 for part in parts] == [True, True, False, False]
    assert not any(part["borrowed"] for part in parts)


def test_it_reads_the_best_passage_of_a_long_text(world, turn_on):
    filler = "The committee noted the agenda and moved on. " * 100
    world.remember("long", scope=OPS, text=f"{filler}{ANSWER} {filler}")
    turn_on()
    selection = "items { knowledge { id } scoreParts { reranker } }"
    items = world.view("ana", selection, OPS, query=QUERY, budget=20_000)["items"]
    favoured = max(items, key=lambda item: item["scoreParts"]["reranker"])
    assert world.names([favoured["knowledge"]]) == ["long"]


def test_an_overridden_answer_still_finds_its_replacement(world, turn_on):
    world.remember("old", scope="acme", key="size", text=ANSWER)
    world.remember("new", scope=OPS, key="size", text="Use the figure from the latest census.")
    turn_on()
    assert world.recall("ana", at=OPS, query=QUERY)[0] == "new"


def test_a_model_that_is_no_cross_encoder_stops_the_start(tmp_path):
    with pytest.raises(StartupError, match=r"one score for a pair.*WORKLORE_RERANKER_MODEL"):
        open_reranker(ModelSettings(reranker_model=DEFAULT_MODEL))
    with pytest.raises(StartupError, match=r"reranker model .* has no \.onnx file"):
        open_reranker(ModelSettings(reranker_model=str(tmp_path)))
