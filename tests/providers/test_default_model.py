import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from worklore.providers import ModelSettings, open_embedder
from worklore.providers.files import find_files

TEXTS = [
    "Invoices above ten thousand euros need a second approval.",
    "The office dog is allergic to chicken.",
    "Deployments are frozen during the last week of the quarter.",
    "Backups are copied to a second region every night.",
]


@pytest.fixture(scope="module")
def embedder():
    embedder = open_embedder(ModelSettings(_env_prefix="UNSET_"))
    yield embedder
    embedder.close()


def vectors(embedder, texts):
    return np.concatenate([passages.vectors for passages in embedder.embed(texts)])


def test_a_question_finds_its_answer_by_meaning(embedder):
    query = embedder.embed_query("Who signs off on large bills?")

    assert np.argmax(vectors(embedder, TEXTS) @ query.vector) == 0


def test_int8_agrees_with_fp32_but_is_another_model(embedder, start):
    exact = start(file="model.onnx")

    assert (vectors(embedder, TEXTS) * vectors(exact, TEXTS)).sum(axis=1).min() > 0.98
    assert exact.identity != embedder.identity


def test_a_vector_depends_on_its_text_alone(embedder):
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda text: vectors(embedder, [text]), TEXTS * 3))

    assert np.array_equal(np.concatenate(alone), vectors(embedder, TEXTS * 3))


@pytest.mark.parametrize("place", [0, 37, 80])
def test_a_sentence_is_found_anywhere_in_a_long_text(embedder, place):
    sentences = [TEXTS[0], TEXTS[2]] * 40
    sentences.insert(place, TEXTS[1])
    text = " ".join(sentences)
    query = embedder.embed_query("Which food makes our pet ill?").vector

    (passages,) = embedder.embed([text])

    start, end = passages.spans[np.argmax(passages.vectors @ query)]
    assert TEXTS[1] in text[start:end]


@pytest.mark.parametrize("text", ["", " \n", "\x00\u200b", "🧾", "\ud800", "x" * 999, "한글" * 400])
def test_any_text_gets_unit_vectors(embedder, text):
    (passages,) = embedder.embed([text])
    query = embedder.embed_query(text)

    assert passages.vectors.shape == (len(passages.spans), embedder.dimensions)
    assert passages.vectors.dtype == query.vector.dtype == np.float32
    assert np.allclose(np.linalg.norm([*passages.vectors, query.vector], axis=1), 1)
    assert 0 < query.trust <= 1


def test_only_the_start_of_a_long_query_is_read(embedder):
    start = TEXTS[0] * 50

    one, other = (embedder.embed_query(start + end * 2_000).vector for end in TEXTS[1:3])

    assert np.array_equal(one, other)


def test_trust_falls_for_languages_that_the_model_cannot_read(embedder):
    english, german, chinese, thai = (
        embedder.embed_query(text).trust
        for text in (
            "Who approves large invoices?",
            "Wer genehmigt hohe Rechnungen, wenn der Abteilungsleiter im Urlaub ist?",
            "谁来批准大额发票？",
            "ใครเป็นผู้อนุมัติใบแจ้งหนี้",  # one unknown token, which must not pass for fluency
        )
    )

    assert english == 1 > 0.7 > german > 0.2 > max(chinese, thai)


def test_a_copy_in_a_folder_is_the_same_model(embedder, start, tmp_path):
    cached = find_files(ModelSettings()).folder
    shutil.copytree(cached, tmp_path / "copy", ignore=shutil.ignore_patterns("model.onnx"))

    copy = start(model=str(tmp_path / "copy"))

    assert copy.identity == embedder.identity
    assert np.allclose(vectors(copy, TEXTS), vectors(embedder, TEXTS), atol=1e-6)


def test_a_second_start_uses_no_network(embedder):
    program = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
from worklore.providers import ModelSettings, open_embedder
print(open_embedder(ModelSettings()).identity)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert (run.returncode, run.stdout.strip(), run.stderr) == (0, embedder.identity, "")


def test_a_first_start_without_the_hub_says_what_to_do(tmp_path):
    program = "from worklore.providers import *; open_embedder(ModelSettings())"
    env = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}

    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=env)

    assert "StartupError" in run.stderr
    assert "set WORKLORE_EMBEDDING_MODEL to a folder" in run.stderr
