"""Compiling a PyTorch module to an int8 ONNX graph, and reading its weights back.

The graph's tensors keep their PyTorch names, so no float copy is needed to go on training.
"""

import warnings
from io import BytesIO
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from .graph import GRAPH_FILE, WEIGHTS_SUFFIX

# Seven bits: with eight, x86 processors that lack VNNI overflow in their int8 products.
_LINEAR_LIMIT = 63
_EMBEDDINGS_FILE = f"embeddings{WEIGHTS_SUFFIX}"


def quantize_rows(matrix: Tensor, limit: int = 127) -> tuple[Tensor, Tensor]:
    """Integers and one scale a row. Quantizing their product again gives the same integers."""
    scales = matrix.detach().abs().amax(dim=1).clamp(min=1e-12) / limit
    return (matrix.detach() / scales[:, None]).round().to(torch.int8), scales


class Int8Embedding(nn.Module):
    integers: Tensor
    scales: Tensor

    def __init__(self, integers: Tensor, scales: Tensor) -> None:
        super().__init__()
        self.register_buffer("integers", integers)
        self.register_buffer("scales", scales)

    def forward(self, rows: Tensor) -> Tensor:
        return self.integers[rows].float() * self.scales[rows].unsqueeze(-1)


class Int8Linear(nn.Module):
    transposed: Tensor
    scales: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        integers, scales = quantize_rows(linear.weight, _LINEAR_LIMIT)
        self.register_buffer("transposed", integers.T.contiguous())
        self.register_buffer("scales", scales)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        bias = torch.zeros_like(self.scales) if self.bias is None else self.bias
        return _QuantizedProduct.apply(inputs, self.transposed, self.scales, bias)


class _QuantizedProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, matrix: Tensor, scales: Tensor, bias: Tensor) -> Any:
        return inputs @ (matrix * scales) + bias

    @staticmethod
    def symbolic(graph: Any, inputs: Any, matrix: Any, scales: Any, bias: Any) -> Any:
        no_zero_point = graph.op("prim::Constant")
        no_zero_point.setType(torch._C.OptionalType.ofTensor())
        product = graph.op(
            "com.microsoft::DynamicQuantizeMatMul", inputs, matrix, scales, no_zero_point, bias
        )
        rank = inputs.type().dim()
        shape = [None] * (rank - 1) + scales.type().sizes() if rank else None
        return product.setType(inputs.type().with_sizes(shape) if shape else inputs.type())


def quantize_transformer(transformer: Any) -> None:
    """Swap in int8 layers for the linear ones and the word pieces' embeddings."""
    pieces = transformer.get_input_embeddings()
    for parent in list(transformer.modules()):
        for name, child in parent.named_children():
            if child is pieces and type(child) is nn.Embedding:
                setattr(parent, name, Int8Embedding(*quantize_rows(child.weight)))
            elif type(child) is nn.Linear:
                setattr(parent, name, Int8Linear(child))


def compile_graph(
    module: nn.Module, inputs: dict[str, Tensor], dynamic_axis: int
) -> dict[str, bytes]:
    """The files of a `Graph`. Tables of embeddings get one of their own, which stays the same
    when training leaves them alone."""
    buffer = BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about tracing, which the export's own check covers
        torch.onnx.export(
            module.eval().requires_grad_(False),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes={name: {dynamic_axis: f"{name}_length"} for name in inputs},
            do_constant_folding=False,  # would rename weights
            opset_version=17,
            dynamo=False,  # the other exporter drops the weights' names, and needs onnxscript
        )
    graph = onnx.load_from_string(buffer.getvalue())
    embeddings = bytearray()
    for tensor in graph.graph.initializer:
        if tensor.name.endswith(".integers"):
            size = len(tensor.raw_data)
            onnx.external_data_helper.set_external_data(
                tensor, _EMBEDDINGS_FILE, len(embeddings), size
            )
            embeddings += tensor.raw_data
            tensor.ClearField("raw_data")
    external = {_EMBEDDINGS_FILE: bytes(embeddings)} if embeddings else {}
    return {GRAPH_FILE: graph.SerializeToString(), **external}


def graph_tensors(files: dict[str, bytes]) -> dict[str, Tensor]:
    """The state of the module that a graph was compiled from."""
    graph = onnx.load_from_string(files[GRAPH_FILE]).graph
    tensors = {}
    for tensor in graph.initializer:
        if onnx.external_data_helper.uses_external_data(tensor):
            place = onnx.external_data_helper.ExternalDataInfo(tensor)
            start = place.offset or 0
            tensor.raw_data = files[place.location][start : start + (place.length or 0)]
            tensor.data_location = onnx.TensorProto.DEFAULT
        tensors[tensor.name] = torch.tensor(onnx.numpy_helper.to_array(tensor))
    for node in graph.node:  # the exporter stores equal tensors once
        if node.op_type == "Identity" and node.input[0] in tensors:
            tensors[node.output[0]] = tensors[node.input[0]].clone()
    return tensors


def dequantize(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """The state of a transformer as it was before `quantize_transformer`, but for rounding."""
    state = {}
    for name, tensor in tensors.items():
        layer, _, kind = name.rpartition(".")
        if kind in ("integers", "transposed"):
            integers = tensor.T if kind == "transposed" else tensor
            state[f"{layer}.weight"] = integers * tensors[f"{layer}.scales"][:, None]
        elif kind != "scales":
            state[name] = tensor
    return state
