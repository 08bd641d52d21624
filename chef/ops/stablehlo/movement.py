"""StableHLO's ops that reshape, repeat, reorder and join tensors, and the one that counts."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from chef.errors import Invalid, Unsupported, quoted
from chef.model import Quantization, small_floats
from chef.model.types import BFLOAT16, FLOAT16, STRING, Array, Shape, TensorType
from chef.ops.base import Certainties, Node, OpChef
from chef.ops.common.checks import INTEGERS, axis_of, require_scales
from chef.ops.common.drawn_movement import drawn_part_count, input_shape_with_ones, regrouped
from chef.ops.common.movement import Movement, joined_shape, replaced
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register
from chef.ops.shrinking import Change
from chef.ops.stablehlo.elementwise import COMPLEX, FLOATS
from chef.ops.stablehlo.options import dimension_list, sized_list
from chef.ops.stablehlo.quantization import quantize


class Mover(Movement):
    accepts = tuple(kind for kind in TensorType if kind != STRING and not kind.is_opaque)
    frequency = 0.2

    def check(self, op: Node) -> None:
        super().check(op)
        if any(tensor.scales.size > 1 for tensor in self.data_operands(op)):
            self.channel_dimension(op)

    def quantization(self, op: Node, position: int) -> Quantization | None:
        quant = op.input(self.lead).quant
        if quant is None or len(quant.scale) < 2:
            return quant
        return quant._replace(quantized_dimension=self.channel_dimension(op))

    def channel_dimension(self, op: Node) -> int:
        """Of the result, where the input has a scale for each channel."""
        raise Unsupported("StableHLO gives it no form with a scale for each channel")


def _input_channels(op: Node) -> int:
    x = op.input()
    return axis_of(x, x.quant.quantized_dimension if x.quant and x.rank > 1 else 0)


def _declared_shape(op: Node, fits: bool, needed: str) -> Shape:
    """No operand or option has it. A result that declares none looks like a scalar."""
    result = op.output()
    if not fits or min(result.shape, default=0) < 0:
        stated = f", and not {list(result.shape)}" if result.shape else ""
        raise Invalid(f"its result {quoted(result.name)} must declare a shape {needed}{stated}")
    return result.shape


def _shorter(shape: Shape) -> Iterable[Shape]:
    for dim, size in enumerate(shape):
        yield from (replaced(shape, dim, less) for less in (1, size // 2, size - 1) if 0 < less < size)


@register
class StablehloReshape(Mover):
    """The same elements in the shape that the result declares."""

    keeps_order = True

    def shapes(self, op: Node) -> Shape:
        x = op.input()
        return _declared_shape(op, op.output().size == x.size, f"for the {x.size:,} elements of {x}")

    def definition(self, op: Node, x: Array) -> Array:
        """result.flat[i] = input.flat[i], in row-major order.

        Upstream: stablehlo.reshape in the StableHLO specification.
        """
        return x.reshape(op.output().shape)

    def channel_dimension(self, op: Node) -> int:
        x, result, channels = op.input(), op.output(), _input_channels(op)
        for dim in range(result.rank):
            if (math.prod(result.shape[:dim]), result.shape[dim]) == (math.prod(x.shape[:channels]), x.shape[channels]):
                return dim
        raise Invalid(f"{x} has a scale for each channel, and no dimension of {result} is those channels")

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(may_be_empty=True)
        return Instance([Operand(shape)], results=[Operand(tuple(regrouped(draw, shape)))])

    def shrink(self, op: Node) -> Iterable[Change]:
        if op.output().rank > 1:
            yield Change(declared=(op.input().size,))

    def refit(self, op: Node, before: Node) -> Iterable[Change]:
        size, old = op.input().size, op.output().shape
        for dim in range(len(old)):
            yield Change(declared=replaced(old, dim, size // max(math.prod(replaced(old, dim)), 1)))
        yield Change(declared=(size,))


@register
class StablehloBroadcastInDim(Mover):
    """Repeats the input to the shape that the result declares. Its dimension i becomes broadcast_dimensions[i]."""

    def shapes(self, op: Node) -> Shape:
        x, wanted = op.input(), op.output().shape
        dims = sized_list(op, "broadcast_dimensions", x.rank, least=0)
        dimension_list(op, "broadcast_dimensions", max(dims, default=0) + 1)
        fits = all(dim < len(wanted) and size in (1, wanted[dim]) for size, dim in zip(x.shape, dims))
        return _declared_shape(op, fits, f"whose dimensions {dims} can be broadcast from {x}")

    def definition(self, op: Node, x: Array) -> Array:
        """result[i] = input[j], where j[d] is 0 if dimension d of the input has the size 1, and else
        i[broadcast_dimensions[d]]. Those dimensions may be in any order, which transposes the input.

        Upstream: stablehlo.broadcast_in_dim in the StableHLO specification.
        """
        shape = op.output().shape
        wide = x.reshape(x.shape + (1,) * (len(shape) - x.ndim))
        return np.broadcast_to(np.moveaxis(wide, range(x.ndim), op.options["broadcast_dimensions"]), shape).copy()

    def channel_dimension(self, op: Node) -> int:
        return sized_list(op, "broadcast_dimensions", op.input().rank, least=0)[_input_channels(op)]

    def draw(self, draw: Draw) -> Instance:
        shape = input_shape_with_ones(draw)
        wanted = list(draw.shape(len(shape), min(len(shape) + 2, 6)))
        dims = draw.permutation(range(len(wanted)))[: len(shape)]
        dims = dims if draw.chance(0.3) else sorted(dims)
        for size, dim in zip(shape, dims):
            wanted[dim] = wanted[dim] if size == 1 else size
        return Instance([Operand(shape)], {"broadcast_dimensions": tuple(dims)}, [Operand(tuple(wanted))])

    def shrink(self, op: Node) -> Iterable[Change]:
        shape, dims = op.output().shape, op.options["broadcast_dimensions"]
        for new in (dim for dim in range(len(shape)) if dim not in dims):
            renumbered = tuple(dim - (dim > new) for dim in dims)
            yield Change(options={"broadcast_dimensions": renumbered}, declared=replaced(shape, new))
        yield from (Change(declared=shorter) for shorter in _shorter(shape))

    def refit(self, op: Node, before: Node) -> Iterable[Change]:
        sizes = {dim: size for dim, size in zip(op.options["broadcast_dimensions"], op.input().shape) if size != 1}
        yield Change(declared=tuple(sizes.get(dim, size) for dim, size in enumerate(op.output().shape)))


@register
class StablehloTranspose(Mover):
    """Dimension i of the result is dimension permutation[i] of the input."""

    def permutation(self, op: Node) -> list[int]:
        sized_list(op, "permutation", op.input().rank)
        return dimension_list(op, "permutation", op.input().rank)

    def shapes(self, op: Node) -> Shape:
        return tuple(op.input().shape[dim] for dim in self.permutation(op))

    def definition(self, op: Node, x: Array) -> Array:
        """result[i] = input[j], where j[permutation[d]] = i[d] for each dimension d.

        Upstream: stablehlo.transpose in the StableHLO specification.
        """
        return x.transpose(op.options["permutation"]).copy()

    def channel_dimension(self, op: Node) -> int:
        return self.permutation(op).index(_input_channels(op))

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        return list(dims := op.options["permutation"]) == list(range(len(dims)))

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(2 if draw.chance(0.95) else 0, may_be_empty=True)
        return Instance([Operand(shape)], {"permutation": tuple(draw.permutation(range(len(shape))[::-1]))})


@register
class StablehloConcatenate(Mover):
    """Joins tensors along `dimension`."""

    operands = ("inputs*",)
    keeps_order = True

    def shapes(self, op: Node) -> Shape:
        if not 0 <= (dim := op.options["dimension"]) < op.input().rank:
            raise Invalid(f"dimension is {dim}, and {op.input()} has no such dimension", option="dimension")
        return joined_shape(op.inputs, dim)

    def definition(self, op: Node, *parts: Array) -> Array:
        """The inputs follow each other along `dimension`, which is never negative.

        Upstream: stablehlo.concatenate in the StableHLO specification.
        """
        return np.concatenate(parts, op.options["dimension"])

    def draw(self, draw: Draw) -> Instance:
        shape = draw.input_shape(1, may_be_empty=True)
        dim = draw.below(len(shape))
        others = [replaced(shape, dim, draw.size(most=65)) for _ in range(drawn_part_count(draw) - 1)]
        return Instance([*map(Operand, draw.permutation([shape, *others]))], {"dimension": dim})


@register
class StablehloIota(OpChef):
    """Counts from 0 along `iota_dimension`, in the shape and the type that the result declares."""

    operands = ()
    accepts: Sequence[TensorType] = (*FLOATS, FLOAT16, *COMPLEX, *INTEGERS)
    exact = True
    rounds_by = "result"
    frequency = 0.1

    def types(self, op: Node) -> TensorType:
        return op.output().type

    def check(self, op: Node) -> None:
        if (result := op.output()).type not in self.accepts:
            raise Unsupported(f"there is no kernel for {result}; {self.name} gives {', '.join(map(str, self.accepts))}")
        if result.is_quantized:
            require_scales(result)

    def shapes(self, op: Node) -> Shape:
        if (dim := op.options["iota_dimension"]) < 0:
            raise Invalid(f"iota_dimension is {dim}, and must be 0 or more", option="iota_dimension")
        return _declared_shape(op, dim < op.output().rank, f"that has the dimension {dim}")

    def definition(self, op: Node) -> Array:
        """result[i] = i[iota_dimension]. A count that the type lacks is rounded to the nearest float, or wraps.
        Quantized, a count n becomes clamp(round(f(f(n / s_result) + z_result))), with ties to even.

        Upstream: stablehlo.iota in the StableHLO specification.
        """
        result, dim = op.output(), op.options["iota_dimension"]
        if not result.size:
            return np.empty(result.shape, result.type.dtype)
        counts = np.arange(result.shape[dim], dtype=np.int32).reshape(-1, *(1,) * (result.rank - dim - 1))
        if result.is_quantized:
            counts = quantize(counts.astype(np.float32), result)
        elif result.type == BFLOAT16:
            counts = small_floats.rounded(counts, BFLOAT16)
        return np.broadcast_to(counts, result.shape).astype(result.type.dtype, order="C")

    def draw(self, draw: Draw) -> Instance:
        """The type holds every count."""
        draw.require(draw.flowing is None)
        shape = draw.shape(1, may_be_empty=True)
        dim = draw.below(len(shape))
        draw.require(shape[dim] <= (128 if draw.type.bits == 8 else 2048))
        return Instance([], {"iota_dimension": dim}, [Operand(shape, draw.type, scaled=draw.is_quantized)])

    def shrink(self, op: Node) -> Iterable[Change]:
        shape, counted = op.output().shape, op.options["iota_dimension"]
        for dim in (dim for dim in range(len(shape)) if dim != counted):
            yield Change(options={"iota_dimension": counted - (counted > dim)}, declared=replaced(shape, dim))
        yield from (Change(declared=shorter) for shorter in _shorter(shape))
