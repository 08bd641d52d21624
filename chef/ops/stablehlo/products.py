"""StableHLO's sums of products: what they have in common, and the dot product."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from chef import limits
from chef.errors import Invalid, Unsupported
from chef.model import Tensor
from chef.model.small_floats import SMALL_FLOATS, rounded
from chef.model.types import BOOL, COMPLEX64, COMPLEX128, FLOAT32, FLOAT64, INT32, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import INTEGERS, require_scales, same_type
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import FLOATS
from chef.ops.registry import register
from chef.ops.roles import Domain
from chef.ops.stablehlo.options import dimension_list
from chef.ops.stablehlo.quantization import dequantize, quantize

_KINDS = "bifc"  # NumPy's, from the narrowest
_EXACT_BITS = 53  # of a float64


def _breadth(kind: TensorType) -> int:
    return _KINDS.index(kind.dtype.kind.replace("u", "i"))


class Product(OpChef):
    accepts = (*FLOATS, FLOAT64, *SMALL_FLOATS, *INTEGERS, BOOL, COMPLEX64, COMPLEX128)
    real_types = FLOATS
    drawn_precisions = ("float32", "float16", "float64", "int8", "uint8", "int16", "int32", "int64")
    rounds_by = "terms"
    frequency = 0.2
    defined_by = ("sums", "definition")

    def sums(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """In the type of the arrays."""
        raise NotImplementedError

    def definition(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """The result has the type that it declares, or else the operands'. Integer sums wrap in it, and for bool a sum
        is an or. Float sums are made in float64, in no stated order, and then rounded. `precision_config` changes
        nothing.

        A quantized operand x stands for f((x - z_x) * s_x), and may have a scale for each channel. The second may be
        quantized alone. If both are, result = clamp(round(f(f(sum / s_result) + z_result))), with ties to even.
        """
        result, dtype = op.output(), self.sum_type(op)
        if not (result.size and self.terms_per_result(op)):
            sums = np.zeros(result.shape, dtype)
        else:
            reals = (dequantize(x, t) if t.is_quantized else x for x, t in zip((lhs, rhs), op.inputs))
            sums = self.sums(op, *(x.astype(dtype) for x in reals))
        if result.is_quantized:
            return quantize(sums.astype(np.float32), result)
        if result.type in SMALL_FLOATS:
            return rounded(sums, result.type)
        return (sums.astype(np.int64) if result.type.is_integer else sums).astype(result.type.dtype)

    def sum_type(self, op: Node) -> np.dtype[Any]:
        """Integers go by way of float64 where that is exact, since NumPy multiplies it much faster."""
        result, bits = op.output(), 2 * op.input().type.bits + self.terms_per_result(op).bit_length()
        if result.type.is_integer and not result.is_quantized and bits > _EXACT_BITS:
            return np.dtype(np.int64)
        return np.dtype({"b": bool, "c": np.complex128}.get(result.type.dtype.kind, np.float64))

    def types(self, op: Node) -> TensorType:
        return op.declared_type() or op.input().type

    def check(self, op: Node) -> None:
        super().check(op)
        (lhs, rhs), result = op.inputs, op.output()
        if not (lhs.type.is_float and rhs.type.is_integer and rhs.is_quantized):
            same_type(lhs, rhs)
        if result.type not in self.accepts or _breadth(result.type) < _breadth(lhs.type):
            raise Invalid(f"{result} cannot hold products of {lhs}")
        if lhs.is_quantized or result.is_quantized or (rhs.is_quantized and not lhs.type.is_float):
            if not (rhs.is_quantized and result.type.is_integer):
                raise Unsupported(f"{lhs}, {rhs} and {result} must all be quantized, or none")
            require_scales(lhs, result)

    def prepare(self, op: Node) -> Kernel:
        for tensor in (*op.inputs, op.output()):
            limits.check_tensor_bytes(tensor.size * self.sum_type(op).itemsize, f"{tensor} in its wider type")
        if self.sum_type(op).kind in "bi":  # which NumPy multiplies one by one
            limits.check_tensor_bytes(self.multiply_adds(op), f"the products of {op.input()}")
        return super().prepare(op)

    def multiply_adds(self, op: Node) -> int:
        return op.output().size * self.terms_per_result(op)

    def drawn(self, draw: Draw, shapes: Sequence[Shape], terms: int, options: dict[str, Any]) -> Instance:
        """No integer sum overflows, since the specification leaves that open."""
        wider = FLOAT32 if draw.type.is_float else INT32
        kind = draw.choice((wider, draw.type)) if draw.type.bits < 32 else draw.type
        domain = None
        if kind.is_integer:
            draw.require(reach := min(math.isqrt(kind.range[1] // terms), draw.type.range[1], 1000))
            domain = Domain(max(-reach, draw.type.range[0]), reach)
        operands = [Operand(shape, domain=domain, scaled=False) for shape in shapes]
        precision = draw.choice(("DEFAULT", "HIGH", "HIGHEST"), (4, 1, 1))
        return Instance(operands, options | {"precision_config": (precision,) * 2}, [Operand(type=kind, scaled=False)])


def sizes_along(tensor: Tensor, dimensions: Sequence[int]) -> Shape:
    return tuple(tensor.shape[dim] for dim in dimensions)


@register
class StablehloDotGeneral(Product):
    """A product that contracts any dimensions, in batches."""

    operands = ("lhs", "rhs")

    def sums(self, op: Node, lhs: Array, rhs: Array) -> Array:
        """result[b, i, j] = sum over k of lhs[b, i, k] * rhs[b, j, k]. b runs over the batching dimensions and k over
        the contracting ones, which are paired in the order of their lists. i and j run over the others, in their order.

        Upstream: stablehlo.dot_general in the StableHLO specification.
        """

        def matrices(x: Array, side: str) -> Array:
            groups = self.dimensions(op, side)
            sizes = [math.prod(x.shape[dim] for dim in group) for group in groups]
            return x.transpose([dim for group in groups for dim in group]).reshape(sizes)

        return (matrices(lhs, "lhs") @ matrices(rhs, "rhs").swapaxes(1, 2)).reshape(op.output().shape)

    def dimensions(self, op: Node, side: str) -> tuple[list[int], list[int], list[int]]:
        """The batching ones, the others, and the contracting ones."""
        rank, option = op.input(side).rank, f"{side}_contracting_dimensions"
        batching, contracting = (
            dimension_list(op, f"{side}_batching_dimensions", rank),
            dimension_list(op, option, rank),
        )
        if both := set(batching) & set(contracting):
            raise Invalid(f"dimension {min(both)} of {op.input(side)} is batching and contracting", option=option)
        return batching, [dim for dim in range(rank) if dim not in batching + contracting], contracting

    def shapes(self, op: Node) -> Shape:
        left, right = (
            [sizes_along(op.input(side), dims) for dims in self.dimensions(op, side)] for side in self.operands
        )
        for name, group in ("batching", 0), ("contracting", 2):
            if left[group] != right[group]:
                sizes = f"{list(left[group])} in {op.input('lhs')}, and {list(right[group])} in {op.input('rhs')}"
                raise Invalid(f"its {name} dimensions have the sizes {sizes}", option=f"rhs_{name}_dimensions")
        return left[0] + left[1] + right[1]

    def terms_per_result(self, op: Node) -> int:
        return math.prod(sizes_along(op.input(), self.dimensions(op, "lhs")[2]))

    def draw(self, draw: Draw) -> Instance:
        lhs = draw.input_shape(1, 4)
        dims, summed = draw.permutation(range(len(lhs))), draw.choice((1, 2, 0), (6, 2, 1))
        contracting, batching = dims[:summed], dims[summed:][: draw.choice((0, 1, 2), (3, 3, 1))]
        sizes = [lhs[dim] for dim in contracting + batching] + [*draw.shape(0, 2)]
        places = draw.permutation(range(len(sizes)))
        options = {
            "lhs_contracting_dimensions": tuple(contracting),
            "lhs_batching_dimensions": tuple(batching),
            "rhs_contracting_dimensions": tuple(places[: len(contracting)]),
            "rhs_batching_dimensions": tuple(places[len(contracting) :][: len(batching)]),
        }
        return self.drawn(draw, [lhs, laid_out(sizes, places)], math.prod(sizes[: len(contracting)]), options)


def laid_out(sizes: Sequence[int], places: Sequence[int]) -> Shape:
    return tuple(size for _, size in sorted(zip(places, sizes)))
