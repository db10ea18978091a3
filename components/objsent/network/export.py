"""Between the torch network and an int8 ONNX graph. Weights keep their names, so both ways work."""

import io
import logging
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from objsent.network.encoders import TransformerEncoder
from objsent.network.fused_attention import fused_attention
from objsent.network.network import Network
from objsent.tagging.batch import Heads, Inputs

_TRANSPOSED = ".T"
_MIN_QUANTIZED_SIZE = 32_768  # smaller matrices cost little time, and include the heads
_AXES = {
    "pieces": {1: "pieces"},
    "piece_words": {1: "pieces"},
    "features": {1: "words"},
    "lengths": {},
}


def export_graph(network: Network, example: Inputs) -> bytes:
    """`example` is any one window.

    A transformer's graph has int8 products and reads one window a call. Any other is too small to
    gain from that: it reads batches, and only its vectors are int8.
    """
    is_large = isinstance(network.encoder, TransformerEncoder)
    rows = {} if is_large else {0: "rows"}
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), fused_attention(network):
        # The tracing exporter, since only it writes an LSTM of any length as one operator.
        torch.onnx.export(
            network.cpu().eval(),
            tuple(map(torch.from_numpy, example)),
            buffer,  # type: ignore[arg-type]
            input_names=list(Inputs._fields),
            output_names=list(Heads._fields),
            dynamic_axes={name: rows | axes for name, axes in _AXES.items()},
            opset_version=17,
            do_constant_folding=False,
            keep_initializers_as_inputs=True,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    del model.graph.input[len(Inputs._fields) :]
    _fold_transposes(model.graph)
    return _quantize(model, ["MatMul", "Gather"] if is_large else ["Gather"])


def read_weights(graph: bytes, names: Iterable[str]) -> dict[str, torch.Tensor]:
    stored = {
        tensor.name: torch.tensor(numpy_helper.to_array(tensor)).float()
        for tensor in onnx.load_from_string(graph).graph.initializer
    }

    def read(name: str) -> torch.Tensor:
        if name in stored:
            return stored[name]
        if f"{name}_quantized" in stored:
            steps = stored[f"{name}_quantized"] - stored[f"{name}_zero_point"]
            return steps * stored[f"{name}_scale"]
        if name.endswith(_TRANSPOSED):
            raise KeyError(f"The graph has no weights named {name}.")
        return read(name + _TRANSPOSED).T

    return {name: read(name) for name in names}


def _fold_transposes(graph: onnx.GraphProto) -> None:
    """Store each linear layer's matrix the way MatMul takes it, where the quantiser can see it."""
    weights = {tensor.name: tensor for tensor in graph.initializer}
    renamed = {}
    for node in list(graph.node):
        if node.op_type == "Transpose" and (tensor := weights.get(node.input[0])):
            name = renamed[node.output[0]] = tensor.name + _TRANSPOSED
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).T, name))
            graph.node.remove(node)
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]


def _quantize(model: onnx.ModelProto, operators: list[str]) -> bytes:
    large = {t.name for t in model.graph.initializer if len(t.raw_data) >= 4 * _MIN_QUANTIZED_SIZE}
    nodes = [n.name for n in model.graph.node if n.op_type in operators and large & set(n.input)]
    logging.disable(logging.WARNING)  # it advises steps that would rename the weights
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "network.onnx"
            quantize_dynamic(
                model,
                path,
                op_types_to_quantize=operators,
                nodes_to_quantize=nodes,
                per_channel=True,
                reduce_range=True,  # full 8-bit products overflow on x86 without VNNI
                weight_type=QuantType.QInt8,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
