"""A BERT classifier's weights as an int8 ONNX graph, for a model that comes without one."""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from worklore.providers.files import ModelFiles

_RUNTIME = "com.microsoft"
_LARGEST = 63
"""Weights of 7 bits cannot overflow the 16-bit sums of processors without VNNI."""


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: dict[str, NDArray[Any]], epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._names = map("v{}".format, count())
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        named = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = next(self._names)
        self.nodes.append(helper.make_node(kind, named, [output], **attributes))
        return output

    def weight(self, name: str) -> NDArray[np.float32]:
        return self._weights[name].astype(np.float32)

    def linear(self, x: str, name: str) -> str:
        matrix, bias = self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / _LARGEST
        small = np.round(matrix / scale).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, small, scale, "", bias, domain=_RUNTIME)

    def normalized_sum(self, x: str, y: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op(
            "LayerNormalization", self.op("Add", x, y), scale, bias, epsilon=self._epsilon
        )

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, next(self._names)))
        return str(self.constants[-1].name)


def classifier_graph(files: ModelFiles) -> bytes:
    """It takes one pair of texts at a time, so it needs no attention mask."""
    config = files.config("config.json")
    kind = (config.get("architectures"), config.get("hidden_act"))
    if kind != (["BertForSequenceClassification"], "gelu"):
        raise ValueError("it has no .onnx file, and is not a BERT classifier")
    graph = _Graph(load_file(files.folder / files.graph), config["layer_norm_eps"])

    def table(name: str) -> NDArray[np.float32]:
        return graph.weight(f"bert.embeddings.{name}_embeddings.weight")

    words = graph.op("Gather", table("word"), "input_ids")
    types = graph.op("Gather", table("token_type"), "token_type_ids")
    length = graph.op("Shape", "input_ids", start=1)
    places = graph.op("Slice", table("position"), np.array([0], np.int64), length)
    x = graph.normalized_sum(graph.op("Add", words, types), places, "bert.embeddings")

    heads = config["num_attention_heads"]
    for number in range(config["num_hidden_layers"]):
        layer = f"bert.encoder.layer.{number}"
        views = [graph.linear(x, f"{layer}.attention.self.{v}") for v in ("query", "key", "value")]
        mixed = graph.op("MultiHeadAttention", *views, num_heads=heads, domain=_RUNTIME)
        attention = f"{layer}.attention.output"
        x = graph.normalized_sum(x, graph.linear(mixed, f"{attention}.dense"), attention)
        wide = graph.op("Gelu", graph.linear(x, f"{layer}.intermediate.dense"), domain=_RUNTIME)
        x = graph.normalized_sum(x, graph.linear(wide, f"{layer}.output.dense"), f"{layer}.output")

    first = graph.op("Gather", x, np.array(0, np.int64), axis=1)
    logits = graph.linear(graph.op("Tanh", graph.linear(first, "bert.pooler.dense")), "classifier")

    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
        for name in ("input_ids", "token_type_ids")
    ]
    output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "classifier", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())
