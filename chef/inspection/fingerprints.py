"""What a tensor or an operator means, in values that can be hashed and are equal only if their bits are."""

import hashlib
from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple

from chef import files
from chef.analysis.rules import bind
from chef.files import Bytes
from chef.model import Model, Operator, Quantization, Tensor
from chef.model.sparsity import Sparsity
from chef.model.types import Shape, TensorType
from chef.ops.registry import chef_of
from chef.schemas import tflite

_NO_QUANTIZATION = Quantization()


class Floats(bytes):
    """As the float32 that a file holds, so that NaN equals itself and -0.0 differs from 0.0."""

    @staticmethod
    def of(values: Iterable[float]) -> "Floats":
        return Floats(array("f", values))


class TensorFingerprint(NamedTuple):
    type: TensorType
    shape: Shape
    shape_signature: Shape
    has_rank: bool
    is_variable: bool
    scale: Floats
    zero_point: tuple[int, ...]
    quantized_dimension: int
    min: Floats
    max: Floats
    blocks: tuple[Any, ...] | None
    custom_quantization: bytes | None
    sparsity: Sparsity | None
    variant_tensors: str
    external_buffer: int
    digest: bytes


class OperatorFingerprint(NamedTuple):
    type: str
    custom_code: str
    version: int
    options_table: str | None  # if it is not the op's own
    options: tuple[tuple[str, Any], ...]  # less those that name graphs, whose numbers mean nothing
    mutating_variable_inputs: tuple[bool, ...]
    layout: str
    epilogue: "OperatorFingerprint | None"
    digest: bytes


def tensor_fingerprint(tensor: Tensor, data_digest: bytes) -> TensorFingerprint:
    quant = tensor.quant or _NO_QUANTIZATION
    return TensorFingerprint(
        tensor.type,
        tuple(tensor.shape),
        () if tensor.shape_signature == tensor.shape else tuple(tensor.shape_signature),
        tensor.is_ranked,  # `has_rank` tells a scalar from a tensor of unknown rank, and no more
        tensor.is_variable,
        Floats.of(quant.scale),
        tuple(quant.zero_point),
        quant.quantized_dimension,
        Floats.of(quant.min),
        Floats.of(quant.max),
        quant.blocks and quant.blocks[2:],
        quant.custom,
        tensor.sparsity,
        str([sorted(variant.items()) for variant in tensor.variant_tensors]),
        tensor.external_buffer,
        data_digest,
    )


def operator_fingerprint(operator: Operator, model: Model) -> OperatorFingerprint:
    chef = chef_of(operator)
    table = None if operator.options is None else operator.options_table
    options, calls = stated_options(operator, model), operator.subgraphs_by_option()
    kinds = {name: kind for name, (_, kind, _) in tflite.TABLES.get(table or chef.table or "", {}).items()}
    return OperatorFingerprint(
        operator.code,
        operator.custom_code,
        1 if operator.version is None else operator.version,
        table if table and table != chef.table and tflite.defaults(table) else None,
        tuple((name, _exact(options[name], kinds.get(name))) for name in sorted(options) if name not in calls),
        tuple(operator.mutating_variable_inputs),
        operator.layout,
        operator_fingerprint(operator.epilogue, model) if operator.epilogue else None,
        digest(operator.custom_options),
    )


def stated_options(operator: Operator, model: Model) -> dict[str, Any]:
    """Every field of the options table; for an operator that has none, what a runtime reads instead."""
    if (fields := operator.table_fields()) is not None:
        return fields
    return {} if operator.code == "CUSTOM" else bind(operator, model).options


def digest(data: Bytes) -> bytes:
    if not len(data):
        return b""
    summary = hashlib.sha256()
    for chunk in files.stream([data]):
        summary.update(chunk)
    return summary.digest()


def _exact(value: Any, kind: str | None) -> Any:
    """The same for a value that was set in memory as for one that was read from a file."""
    if kind in ("float", "[float]"):
        return Floats.of([value] if kind == "float" else value)
    if kind == "[ubyte]":
        return bytes(value or b"")
    if isinstance(value, list | tuple):
        return tuple(value)
    return None if value == "" else value
