"""Tensors to operands, less their data."""

import math
import struct
from collections.abc import Iterable, Mapping
from typing import Any

from chef.errors import ChefError
from chef.model import Quantization, Tensor
from chef.model.packing import pack
from chef.model.sparsity import Sparsity
from chef.model.types import STRING
from chef.recipe.contents.operands import INDEX_VECTORS
from chef.recipe.syntax import literals
from chef.schemas import messages, tflite

_MOST_LISTED = 32  # values
_MOST_SCANNED = 1 << 16  # bytes, for a tensor of one repeated value
_VECTOR_NUMBERS = {table: number for number, (table, _) in INDEX_VECTORS.items()}

Handles = Mapping[Tensor | None, str]


def describe(tensor: Tensor, operand: "messages.Operand", handles: Handles) -> None:
    operand.name, operand.has_rank = handles[tensor], tensor.has_rank
    operand.MergeFrom(type(operand)(type=tensor.type.name))
    if tensor.name != operand.name:
        operand.stored_name = tensor.name.encode("utf-8", "surrogateescape")
    shape, signature = tensor.shape, tensor.shape_signature
    operand.shape.SetInParent()
    may_vary = not (tensor.buffer or tensor.external_buffer)
    if may_vary and -1 in signature and shape == tuple(1 if size == -1 else size for size in signature):
        shape = signature
    elif signature or -1 in shape:
        operand.shape_signature.SetInParent()
        operand.shape_signature.dim.extend(signature)
    operand.shape.dim.extend(shape)
    if tensor.quant:
        _describe_quantization(tensor.quant, operand.quant, handles)
    if tensor.sparsity:
        _describe_sparsity(tensor.sparsity, operand.sparsity)
    if tensor.is_variable:
        operand.is_variable = True
    if tensor.external_buffer:
        operand.external_buffer = tensor.external_buffer
    for part in tensor.variant_tensors:
        _require_known(part["type"], "the type of a variant's part")
        operand.variant_tensors.add(**part)


def listed_values(
    tensor: Tensor, size: int, most: int = _MOST_LISTED, most_scanned: int = _MOST_SCANNED
) -> tuple[str, list[str]] | None:
    """The tag and arguments of a filler that gives exactly the tensor's `size` bytes, if a short one does."""
    kind = tensor.type
    if tensor.sparsity or not tensor.buffer or size > most_scanned or min(tensor.shape, default=1) < 1:
        return None
    try:
        values = tensor.values().ravel()
        repeated = len(values) > 1 and kind != STRING and (values == values[0]).all()
        if len(values) > most and not repeated:
            return None
        shown = values[:1] if repeated else values
        texts = [value.decode() for value in shown] if kind == STRING else literals.write_values(shown)
        rebuilt = literals.read_values(texts, kind).repeat(len(values) if repeated else 1)
    except (ChefError, UnicodeDecodeError):
        return None
    return ("constant" if repeated else "explicit", texts) if pack(rebuilt, kind) == tensor.buffer.data else None


def require_writable(numbers: Iterable[object], what: str) -> None:
    for number in numbers:
        if isinstance(number, float) and math.isnan(number) and struct.pack(">f", abs(number)) != b"\x7f\xc0\0\0":
            raise ChefError(f"{what} is a NaN with a payload, which a recipe cannot spell")


def _require_known(member: str | int, what: str) -> None:
    if not isinstance(member, str):
        raise ChefError(f"{what} is {member}, which is newer than chef's schema, or corrupt")


def _describe_quantization(quant: Quantization, stated: "messages.TensorQuantization", handles: Handles) -> None:
    require_writable((*quant.scale, *quant.min, *quant.max), "a scale, min or max")
    stated.scale.extend(quant.scale)
    stated.min.extend(quant.min)
    stated.max.extend(quant.max)
    if len(quant.zero_point) == len(quant.scale) and len(set(quant.zero_point)) == 1:
        stated.zero_point.extend(filter(None, quant.zero_point[:1]))
    else:
        stated.zero_point.extend(quant.zero_point)
        if quant.scale and len(quant.zero_point) <= 1:
            stated.exact = True
    if quant.quantized_dimension or len(quant.scale) > 1:
        stated.quantized_dimension = quant.quantized_dimension
    if quant.custom is not None:
        stated.custom = quant.custom
    if blocks := quant.blocks:
        fields: dict[str, Any] = blocks._asdict()
        fields |= {"scales": handles[blocks.scales], "zero_points": handles[blocks.zero_points]}
        fields["multi_axis"] = fields.pop("table") == "MultiAxisQuantization"
        stated.blocks.CopyFrom(type(stated.blocks)(**{name: value for name, value in fields.items() if value}))


def _describe_sparsity(sparsity: Sparsity, stated: "messages.TensorSparsity") -> None:
    stated.SetInParent()
    stated.traversal_order.dim.extend(sparsity.traversal_order)
    if sparsity.block_map:
        stated.block_map.dim.extend(sparsity.block_map)
    for level in sparsity.dimensions:
        _require_known(level.format, "the format of a sparse dimension")
        vectors = {
            name: {"dim": vector.values, "type": _VECTOR_NUMBERS[vector.table]}
            for name, vector in (("array_segments", level.segments), ("array_indices", level.indices))
            if vector
        }
        sizes = {"dense_size": level.dense_size} if level.dense_size else {}
        stated.dim_metadata.add(format=tflite.ENUMS["DimensionType"][level.format], **sizes, **vectors)
