"""A tiny real ONNX model, whose vector for the token "a", "b" or "c" is that letter's axis."""

import json

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

from worklore.core.errors import StartupError


@pytest.fixture
def model(tmp_path):
    def model(configs=None, *, input="input_ids", scale=1, graph="model.onnx", external=False):
        tokenizer = Tokenizer(models.WordLevel({"?": 0, "a": 1, "b": 2, "c": 3}, unk_token="?"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.save(tmp_path / "tokenizer.json")
        table = numpy_helper.from_array(np.eye(4, 3, -1, dtype=np.float32) * scale, "table")
        network = helper.make_graph(
            [helper.make_node("Gather", ["table", input], ["tokens"])],
            "letters",
            [helper.make_tensor_value_info(input, TensorProto.INT32, [1, "length"])],
            [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, "length", 3])],
            [table],
        )
        (tmp_path / f"{graph}_data").unlink(missing_ok=True)
        onnx.save(
            helper.make_model(network, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]),
            tmp_path / graph,
            save_as_external_data=external,
            location=f"{graph}_data",
            size_threshold=0,
        )
        for name, content in (configs or {}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(content))
        return str(tmp_path)

    return model


def points(vector, direction):
    return np.allclose(vector, direction / np.linalg.norm(direction))


@pytest.mark.parametrize(
    ("config", "direction"),
    [
        ({}, [1, 2, 1]),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [1, 0, 0]),
        ({"pooling_mode_max_tokens": True}, [1, 1, 1]),
        ({"pooling_mode_lasttoken": True}, [0, 0, 1]),
        ({"pooling_mode": "cls"}, [1, 0, 0]),
    ],
)
def test_pooling_is_the_models_own(start, model, config, direction):
    embedder = start(model=model({"1_Pooling/config.json": config}))

    assert points(embedder.embed_query("a b b c").vector, direction)


def test_passages_fit_the_models_limit_with_their_prefix(start, model):
    folder = model({"sentence_bert_config.json": {"max_seq_length": 12}})
    text = "a " * 50

    (passages,) = start(model=folder, passage_prefix="b b ").embed([text])

    assert max(text[a:b].count("a") for a, b in passages.spans) == 10


def test_queries_and_passages_get_their_own_prefix(start, model):
    embedder = start(model=model(), query_prefix="b ", passage_prefix="c ")

    assert points(embedder.embed_query("a").vector, [1, 1, 0])
    assert points(embedder.embed(["a"])[0].vectors[0], [1, 0, 1])


def test_no_tokens_still_give_a_unit_vector(start, model):
    assert points(start(model=model()).embed([""])[0].vectors[0], [1, 1, 1])


def test_identity_follows_all_that_changes_vectors(start, model):
    identities = [
        start(model=model()).identity,
        start(model=model(scale=-1)).identity,
        start(model=model(external=True)).identity,
        start(model=model(external=True, scale=-1)).identity,
        start(model=model(), pooling="cls").identity,
        start(model=model(), query_prefix="a ").identity,
        start(model=model(), passage_prefix="a ").identity,
    ]

    assert len(set(identities)) == len(identities)


def test_among_unusual_files_the_operator_chooses(start, model):
    assert start(model=model(graph="one.onnx")).dimensions == 3
    folder = model(graph="two.onnx")

    with pytest.raises(StartupError, match=r"EMBEDDING_FILE to one of: one\.onnx, two\.onnx"):
        start(model=folder)
    assert start(model=folder, file="two.onnx").dimensions == 3


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        ({"input": "pixel_values"}, "it takes pixel_values"),
        ({"scale": float("nan")}, "not one finite vector"),
        ({"configs": {"model.onnx": "damaged"}}, "Replace its files"),
        ({"configs": {"tokenizer.json": "damaged"}}, "Replace its files"),
        ({"configs": {"modules.json": [{"type": "models.Dense"}]}}, "dense layer"),
        ({"configs": {"1_Pooling/config.json": {"pooling_mode": "weightedmean"}}}, "its pooling"),
        ({"configs": {"config.json": {"max_position_embeddings": 4}}}, "no room"),
    ],
)
def test_an_unusable_model_is_refused_with_its_cause(start, model, build, cause):
    with pytest.raises(StartupError, match=cause):
        start(model=model(**build))


def test_a_folder_without_a_model_is_refused(start, tmp_path):
    with pytest.raises(StartupError, match=r"no \.onnx file"):
        start(model=str(tmp_path))
    with pytest.raises(StartupError, match="is not a folder"):
        start(model=str(tmp_path / "missing"))
