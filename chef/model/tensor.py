"""Tensors, with their buffers and quantization."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.files import Bytes
from chef.model import packing
from chef.model.sparsity import Sparsity
from chef.model.types import FLOAT32, Array, ArrayLike, Shape, TensorType


class Buffer:
    """Stored bytes, which tensors and metadata may share. They are replaced, never changed in place."""

    __slots__ = ("data", "number")

    def __init__(self, data: Bytes, number: int | None = None) -> None:
        self.data = data
        # Set where something opaque, such as metadata, may find the buffer by its place in the file's list.
        self.number = number


class Blocks(NamedTuple):
    """Blockwise or multi-axis quantization, whose scales and zero points are tensors of the same graph."""

    scales: "Tensor | None"
    zero_points: "Tensor | None" = None
    block_size: int = 0
    block_shape: tuple[int, ...] = ()
    quantized_dimensions: tuple[int, ...] = ()
    table: str = "BlockwiseQuantization"


class Quantization(NamedTuple):
    """real = scale * (stored - zero_point), with one pair for the tensor or one for each slice along a dimension."""

    scale: tuple[float, ...] = ()
    zero_point: tuple[int, ...] = ()
    quantized_dimension: int = 0
    min: tuple[float, ...] = ()
    max: tuple[float, ...] = ()
    blocks: Blocks | None = None
    custom: bytes | None = None

    @staticmethod
    def of(scale: ArrayLike, zero_point: ArrayLike = 0, axis: int = 0) -> "Quantization":
        """From numbers or arrays, with the scales rounded to the float32 that a file holds."""
        scales = np.asarray(scale, np.float32).ravel()
        zero_points = np.broadcast_to(np.asarray(zero_point, np.int64).ravel(), scales.shape)
        return Quantization(tuple(scales.tolist()), tuple(zero_points.tolist()), axis)


@dataclass(eq=False, repr=False, slots=True)
class Tensor:
    """Compared by identity. `shape` has sizes; `shape_signature`, if not empty, has -1 where a size may vary."""

    name: str = ""
    type: TensorType = FLOAT32
    shape: Shape = ()
    buffer: Buffer | None = None
    quant: Quantization | None = None
    is_variable: bool = False
    sparsity: Sparsity | None = None
    shape_signature: Shape = ()
    has_rank: bool = True
    variant_tensors: tuple[dict[str, Any], ...] = ()
    external_buffer: int = 0

    @staticmethod
    def constant(name: str, values: ArrayLike, kind: TensorType, quant: Quantization | None = None) -> "Tensor":
        array = np.array(values, kind.dtype)
        return Tensor(name, kind, array.shape, Buffer(packing.pack(array, kind)), quant)

    def like(self, **changes: Any) -> "Tensor":
        """A new tensor that differs only in `changes`."""
        other = Tensor(
            self.name, self.type, self.shape, self.buffer, self.quant, self.is_variable, self.sparsity,
            self.shape_signature, self.has_rank, self.variant_tensors, self.external_buffer,
        )  # fmt: skip
        for field, value in changes.items():
            setattr(other, field, value)
        return other

    def holding(self, values: Array) -> "Tensor":
        """With the shape and the type of these values, since a model may declare others than those that flow."""
        kind = self.type if values.dtype == self.type.dtype else TensorType.of(values.dtype) or self.type
        return self.like(shape=values.shape, type=kind)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_ranked(self) -> bool:
        """A converter leaves the shape empty where it does not know it."""
        return self.has_rank or bool(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_constant(self) -> bool:
        return self.buffer is not None and not self.is_variable

    @property
    def is_quantized(self) -> bool:
        return self.type.is_integer and self.quant is not None and bool(self.quant.scale or self.quant.blocks)

    @property
    def scale(self) -> float:
        """The scale of the whole tensor. As in LiteRT, 0 where there is none or one for each channel."""
        return self.quant.scale[0] if self.quant and len(self.quant.scale) == 1 else 0.0

    @property
    def zero_point(self) -> int:
        """The zero point of the whole tensor. As in LiteRT, 0 where there is none or one for each channel."""
        return self.quant.zero_point[0] if self.quant and len(self.quant.zero_point) == 1 else 0

    @property
    def scales(self) -> Array:
        """Every stated scale, widened to float64."""
        return np.array(self.quant.scale if self.quant else (), np.float64)

    @property
    def zero_points(self) -> Array:
        return np.array(self.quant.zero_point if self.quant else (), np.int64)

    def block_parameters(self) -> list["Tensor"]:
        """The tensors that hold its scales and zero points, if it is quantized in blocks."""
        blocks = self.quant and self.quant.blocks
        return [tensor for tensor in (blocks.scales, blocks.zero_points) if tensor] if blocks else []

    def check_span(self) -> None:
        """Refuse a shape that NumPy has no array of, even an empty one."""
        if self.rank > limits.RANK:
            raise limits.exceeded("rank", limits.RANK, f'"{self.name}"')
        if self.size <= 0:
            limits.check_tensor_bytes(math.prod(size for size in self.shape if size > 0), f"the span of {self}")

    def values(self) -> Array:
        """The stored values of a constant, dense and unpacked. Decoded on each call; not to be written to."""
        if min(self.shape, default=0) < 0:
            raise Invalid(f"{self} has a negative dimension")
        self.check_span()
        data = self.buffer.data if self.buffer else b""
        try:
            if self.sparsity is None:
                return packing.unpack(data, self.type, self.size).reshape(self.shape)
            positions = self.sparsity.positions(self.shape, len(data))
            dense = np.zeros(self.size, self.type.dtype)
            dense[positions] = packing.unpack(data, self.type, len(positions))
            return dense.reshape(self.shape)
        except Invalid as error:
            raise Invalid(f"{self}: {error}") from None

    def __repr__(self) -> str:
        return f'"{self.name}" {self.type}{list(self.shape)}'
