"""Operands to tensors."""

import numpy as np

from chef import limits
from chef.errors import ChefError, count, quoted
from chef.files import Bytes
from chef.model import Blocks, Quantization, Tensor
from chef.model.packing import pack
from chef.model.sparsity import Dimension, IndexVector, Sparsity, compress_rows
from chef.model.types import FLOAT16, STRING, Array
from chef.recipe.contents.operands import INDEX_VECTORS, TYPES, is_constant
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.buffers import Buffers
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.fillers import Fillers, array_type
from chef.schemas import messages, tflite


class Operands:
    def __init__(self, fillers: Fillers, buffers: Buffers, defaults: "messages.OperandDefaults") -> None:
        self.fillers, self.buffers, self.defaults = fillers, buffers, defaults
        self.findings, self.tflchef = fillers.findings, fillers.tflchef

    def declare_all(self, draft: Draft) -> None:
        for index, operand in enumerate(draft.message.operand):
            path = (*draft.path, "operand", index)
            if first := draft.tensors.get(operand.name):
                line = self.findings.line(draft.declared[first][0])
                raise self.findings.error(path, f"the name is repeated{f'; it is also on line {line}' if line else ''}")
            draft.declared[self._declare(draft, path, operand)] = path, operand
        for tensor, (path, operand) in draft.declared.items():
            if operand.HasField("quant"):
                tensor.quant = self._quantization(draft, (*path, "quant"), operand.quant)

    def _declare(self, draft: Draft, path: FieldPath, operand: "messages.Operand") -> Tensor:
        tensor = draft.add(
            Tensor(operand.name, TYPES[operand.type], tuple(operand.shape.dim), is_variable=operand.is_variable)
        )
        array = self.fillers.array((*path, "filler"), operand.filler)
        if operand.HasField("type"):
            pass
        elif operand.type_from_use:
            draft.awaiting_type.add(tensor)
        elif array is not None:
            with self.findings.at(path):
                tensor.type = array_type(array)
        elif self.defaults.HasField("type") or self.tflchef:
            tensor.type = TYPES[self.defaults.type]
        else:
            draft.untyped.add(tensor)
        if array is not None and not operand.HasField("shape"):
            tensor.shape = array.shape
        elif not (operand.HasField("shape") or self.tflchef):
            draft.unshaped.add(tensor)
        if operand.HasField("shape_signature"):
            tensor.shape_signature = tuple(operand.shape_signature.dim)
        elif -1 in tensor.shape:
            if is_constant(operand):
                text = f"the shape of a constant cannot vary, and {list(tensor.shape)} has a -1; state each size"
                raise self.findings.error((*path, "shape"), text)
            tensor.shape_signature, tensor.shape = tensor.shape, tuple(1 if n == -1 else n for n in tensor.shape)
        if max(tensor.rank, len(tensor.shape_signature)) > limits.STORED_RANK:
            error = limits.exceeded("stored rank", limits.STORED_RANK, "its shape")
            raise self.findings.error((*path, "shape"), str(error))
        if max(tensor.shape, default=0) >= 1 << 31:  # of an array
            raise self.findings.error(path, f"a .tflite cannot hold the shape {list(tensor.shape)}")
        if operand.HasField("has_rank") or self.defaults.HasField("has_rank"):
            tensor.has_rank = (operand if operand.HasField("has_rank") else self.defaults).has_rank
        elif self.tflchef:
            tensor.has_rank = operand.HasField("shape")
        if operand.HasField("sparsity"):
            with self.findings.at((*path, "sparsity")):
                tensor.sparsity = _sparsity(operand.sparsity)
        tensor.external_buffer = operand.external_buffer
        if parts := operand.variant_tensors:
            tensor.variant_tensors = tuple(
                {"shape": tuple(part.shape), "type": TYPES[part.type].name, "has_rank": part.has_rank} for part in parts
            )
        return tensor

    def _quantization(
        self, draft: Draft, path: FieldPath, stated: "messages.TensorQuantization"
    ) -> Quantization | None:
        scales, zero_points = tuple(stated.scale), tuple(stated.zero_point)
        if len(zero_points) <= 1 and scales and not (self.tflchef or stated.exact):
            zero_points = (zero_points or (0,)) * len(scales)
        quant = Quantization(scales, zero_points, stated.quantized_dimension, tuple(stated.min), tuple(stated.max))
        if stated.HasField("custom"):
            quant = quant._replace(custom=stated.custom)
        if stated.HasField("blocks"):
            blocks, path = stated.blocks, (*path, "blocks")
            if stated.HasField("custom") or (blocks.block_shape if blocks.multi_axis else blocks.quantized_dimensions):
                raise self.findings.error(
                    path, "blocks exclude custom; only multi_axis ones have quantized_dimensions, and no block_shape"
                )
            details = Blocks(
                draft.find(blocks.scales, (*path, "scales"), "scales"),
                draft.find(blocks.zero_points, (*path, "zero_points"), "zero_points"),
                blocks.block_size,
                tuple(blocks.block_shape),
                tuple(blocks.quantized_dimensions),
                "MultiAxisQuantization" if blocks.multi_axis else "BlockwiseQuantization",
            )
            quant = quant._replace(blocks=details)
        return None if quant == Quantization() else quant

    def fill(self, draft: Draft, tensor: Tensor) -> None:
        """Once the tensor has its type."""
        path, operand = draft.declared[tensor]
        data: Bytes | None = None
        if operand.HasField("filler"):
            at = (*path, "filler")
            if operand.make_sparse or (data := self.fillers.raw(at, operand.filler)) is None:
                values = self.values(at, operand, tensor, f"operand {operand.name}")
                with self.findings.at(at):
                    data = pack(_compressed(values, tensor) if operand.make_sparse else values, tensor.type)
            else:
                self._check_size(at, operand.filler, tensor, len(data))
        tensor.buffer = self.buffers.buffer(path, operand.buffer, data)

    def values(self, path: FieldPath, operand: "messages.Operand", tensor: Tensor, label: str) -> Array:
        """Flat, from a filler of any kind."""
        if (data := self.fillers.raw(path, operand.filler)) is None:
            return self.fillers.values(path, operand.filler, tensor, label)
        self._check_size(path, operand.filler, tensor.like(sparsity=None), len(data))
        with self.findings.at(path):
            return tensor.like(buffer=self.buffers.buffer(path, "", data), sparsity=None).values().ravel()

    def _check_size(self, path: FieldPath, filler: "messages.TensorFiller", tensor: Tensor, size: int) -> None:
        if tensor.sparsity or tensor.type == STRING or tensor.type.is_opaque:
            return
        if size != (needed := tensor.type.byte_size(tensor.size)):
            text = f"{tensor.type}{list(tensor.shape)} takes {count(needed, 'byte')}, and {size:,} are given"
            # A size that the recipe spells out may be meant: some converters leave padding.
            is_open_ended = filler.tag == "file" and not filler.file.HasField("size")
            if size > needed and is_open_ended and self.fillers.storage.is_on_disk(filler.file):
                raise self.findings.error(path, f"{text}\nFor a part of a file, state its offset and size.")
            self.findings.wrong(path, text)


def _compressed(values: Array, tensor: Tensor) -> Array:
    if not tensor.rank or tensor.type == STRING or len(values) != tensor.size or min(tensor.shape) < 0:
        raise ChefError(f"make_sparse needs numbers in at least one dimension, and {quoted(tensor.name)} has none")
    # As in tflchef, a float16 keeps its negative zeros.
    kept = (values.view(np.uint16) if tensor.type == FLOAT16 else values) != 0
    tensor.sparsity = tensor.sparsity or compress_rows(kept.reshape(tensor.shape))
    return values[kept]


def _sparsity(stated: "messages.TensorSparsity") -> Sparsity:
    def vector(indices: "messages.TensorSparsity.IndexVec") -> IndexVector | None:
        if not indices.type:
            return None
        table, held = INDEX_VECTORS[indices.type]
        if outside := [index for index in indices.dim if index not in held]:
            raise ChefError(f"the sparse index {outside[0]} does not fit a {table}")
        return IndexVector(tuple(indices.dim), table)

    formats = tflite.names_by_number("DimensionType")
    dimensions = tuple(
        Dimension(formats[level.format], level.dense_size, vector(level.array_segments), vector(level.array_indices))
        for level in stated.dim_metadata
    )
    return Sparsity(tuple(stated.traversal_order.dim), tuple(stated.block_map.dim), dimensions)
