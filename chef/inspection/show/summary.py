"""What `chef show` says about a model, as plain data. It asks nothing of the model, which may be invalid."""

import json
import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from chef.analysis import rules
from chef.analysis.names import labels
from chef.errors import ChefError
from chef.inspection.fingerprints import stated_options
from chef.inspection.payloads import readable_options
from chef.inspection.show.metadata import summarize_metadata
from chef.model import Model, Operator, Subgraph, Tensor
from chef.ops.base import NotKnown
from chef.ops.registry import chef_of

Record = dict[str, Any]

_VALUES_GIVEN = 8  # enough for axes, shapes and paddings


def summarize(model: Model) -> Record:
    """Tensors are referred to by their numbers in their graph."""
    numbers = [{tensor: number for number, tensor in enumerate(graph.tensors)} for graph in model.subgraphs]
    graphs = [_graph(model, graph, own) for graph, own in zip(model.subgraphs, numbers)]
    operators = [operator for graph in graphs for operator in graph["operators"]]
    return {
        "description": model.description,
        "graphs": graphs,
        "totals": {
            "operators": len(operators),
            "operator_types": dict(Counter(operator["type"] for operator in operators).most_common()),
            "tensors": sum(len(graph.tensors) for graph in model.subgraphs),
            "weight_bytes": model.weight_bytes(),
            "multiply_adds": sum(operator["multiply_adds"] or 0 for operator in operators),
        },
        "signatures": [
            {
                "key": signature.key,
                "graph": signature.subgraph,
                "inputs": {name: numbers[signature.subgraph][tensor] for name, tensor in signature.inputs},
                "outputs": {name: numbers[signature.subgraph][tensor] for name, tensor in signature.outputs},
            }
            for signature in model.signatures
        ],
        "metadata": [summarize_metadata(name, buffer.data if buffer else b"") for name, buffer in model.metadata],
        "associated_files": [{"name": name, "bytes": len(data)} for name, data in model.associated_files],
    }


def as_json(summary: Record) -> str:
    """Bytes are hexadecimal, and a number that JSON lacks is the text "nan", "inf" or "-inf"."""

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        if isinstance(value, bytes | bytearray | memoryview):
            return value.hex()
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(plain(summary)) + "\n"


def _graph(model: Model, graph: Subgraph, numbers: Mapping[Tensor, int]) -> Record:
    def numbered(tensors: list[Tensor | None]) -> list[int | None]:
        return [numbers[tensor] if tensor else None for tensor in tensors]

    return {
        "name": graph.name,
        "inputs": numbered(graph.inputs),
        "outputs": numbered(graph.outputs),
        "tensors": [_tensor(tensor, label) for tensor, label in labels(graph).items()],
        "operators": [
            _operator(model, operator) | {"inputs": numbered(operator.inputs), "outputs": numbered(operator.outputs)}
            for operator in graph.operators
        ],
    }


def _tensor(tensor: Tensor, label: str) -> Record:
    record: Record = {"name": tensor.name, "label": label, "type": str(tensor.type), "shape": list(tensor.shape)}
    if tensor.shape_signature:
        record["shape_signature"] = list(tensor.shape_signature)
    if (quant := tensor.quant) and (quant.scale or quant.blocks):
        record["quantization"] = {
            "scale": list(quant.scale),
            "zero_point": list(quant.zero_point),
            "quantized_dimension": quant.quantized_dimension,
            "blockwise": quant.blocks is not None,
        }
    if tensor.is_variable:
        record["is_variable"] = True
    if tensor.sparsity:
        record["is_sparse"] = True
    if tensor.buffer:
        record["bytes"] = len(tensor.buffer.data)
        if 0 < tensor.size <= _VALUES_GIVEN and tensor.type.dtype.kind in "biuf":
            with suppress(ChefError):
                record["values"] = tensor.values().tolist()
    return record


def _operator(model: Model, operator: Operator) -> Record:
    chef = chef_of(operator)
    buffers = {tensor.buffer for tensor in operator.inputs if tensor}
    return {
        "type": chef.name,
        "code": operator.code,
        "version": 1 if operator.version is None else operator.version,
        "options": readable_options(operator, stated_options(operator, model)),
        "roles": [chef.role(position).name for position in range(len(operator.inputs))],
        "calls": operator.subgraph_numbers(),
        "weight_bytes": sum(len(buffer.data) for buffer in buffers if buffer),
        "multiply_adds": _multiply_adds(model, operator),
    }


def _multiply_adds(model: Model, operator: Operator) -> int | None:
    """At the declared shapes. None where the operator is too broken to tell."""
    if any(size < 0 for tensor in operator.tensors() for size in tensor.shape):
        return None
    with suppress(ChefError, NotKnown), np.errstate(all="ignore"):
        op = rules.bind(operator, model)
        rules.check_counts(op)
        return int(op.chef.multiply_adds(op))
    return None
