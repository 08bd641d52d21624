"""The base of the ops that apply one function at each place of their broadcast operands."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any

import numpy as np

from chef import limits
from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model import small_floats
from chef.model.types import BFLOAT16, INT8, INT16, Array, Shape, TensorType
from chef.numerics import tables
from chef.numerics.fixed_point import round_half_away, to_int32
from chef.numerics.multiplier import Multiplier, saturate_to_int32
from chef.ops.base import Certainties, Kernel, Node, OpChef
from chef.ops.common.checks import broadcast, differing_quantization, require_scales, same_shape, same_type
from chef.ops.common.drawn import broadcastable, drawn_activation
from chef.ops.common.drawn_values import (
    integer_domain,
)
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.roles import Domain

# A table of all 65,536 inputs is repaid by a few runs with this many results, or by this many runs of any size.
_RESULTS_WORTH_A_TABLE = 4096
_RUNS_WORTH_A_TABLE = 16
INTERPOLATES = "interpolates in a table of a few hundred values"  # the quirk of many int16 kernels


class Elementwise(OpChef):
    """State `function` for floats and plain integers, and `steps` for the `quantized` types."""

    elementwise = True

    function: Kernel
    quantized: Sequence[TensorType] = ()  # the accepted types whose values stand for real numbers
    broadcasts = True
    plain_int16 = False  # an int16 without a scale is a plain integer
    domains: Mapping[int, Domain] = {}  # by position
    lively: Sequence[Domain] = ()  # real operands are mostly drawn from these, where moderate ones give dull results
    frequency = 0.6

    @cached_property
    def real_types(self) -> Sequence[TensorType]:
        kinds = super().real_types
        return [kind for kind in kinds if kind.is_float or kind in self.quantized or self.shares_quantization]

    def is_quantized(self, op: Node) -> bool:
        x = op.input()
        return x.type in self.quantized and (x.is_quantized or not (self.plain_int16 and x.type == INT16))

    def types(self, op: Node) -> TensorType:
        kind = same_type(*op.inputs)
        return self.result_type or kind

    def check(self, op: Node) -> None:
        super().check(op)
        if self.is_quantized(op):
            with np.errstate(all="ignore"):  # a ratio of scales may overflow
                self.check_quantized(op)
                overflow.warn_if_reached(op, self.largest_int32(op))
        elif op.input().is_quantized and not self.converts:
            self.check_ignored_quantization(op)

    def check_ignored_quantization(self, op: Node) -> None:
        """For quantized operands of a kernel that takes them for plain integers."""
        if not self.shares_quantization:
            op.warn(f"as in LiteRT, it works on the stored values of {op.input()}, whatever their scale")
        elif pair := differing_quantization(op.inputs, op.outputs):
            op.warn(f"{pair}; as in LiteRT, the values are not rescaled")

    def check_quantized(self, op: Node) -> None:
        require_scales(*op.inputs, op.output())
        for tensor in (*op.inputs, op.output()):
            if tensor.type == INT16 and tensor.zero_point:
                op.warn(f"{tensor} has zero point {tensor.zero_point}, and runtimes expect 0 for int16", "refused")

    def largest_int32(self, op: Node) -> float:
        """A bound on what the quantized kernel keeps in an int32. By default, each multiplier scales the input."""
        return overflow.reach(op.input()) * max((each.gain for each in self.multipliers(op).values()), default=0)

    def shapes(self, op: Node) -> Shape:
        shape = broadcast(*op.inputs) if self.broadcasts else same_shape(op)
        if len(shape) > 8 and any(x.shape != shape for x in op.inputs):
            op.warn("LiteRT aborts on a broadcast in more than 8 dimensions", "refused")
        return shape

    def domain(self, op: Node, position: int) -> Domain | None:
        return self.domains.get(position)

    def prepare(self, op: Node) -> Kernel:
        if self.is_quantized(op):
            return tabulated(op, self._on_stored_values(op))
        kernel = self.plain(op)
        if op.output().type == BFLOAT16:
            return lambda *operands: small_floats.rounded(kernel(*operands), BFLOAT16)
        return kernel

    def plain(self, op: Node) -> Kernel:
        return self.function

    def steps(self, op: Node) -> Kernel:
        """From the operands less their zero points to the result less its own, all int64, before saturation."""
        raise NotImplementedError

    def bounds(self, op: Node) -> tuple[int, int]:
        """The lowest and highest stored result."""
        return op.output().type.range

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        """Those that `steps` uses, by the names of LiteRT's parameters."""
        return {}

    def kernel_parameters(self, op: Node) -> Parameters:
        if not self.is_quantized(op) or not (multipliers := self.multipliers(op)):
            return {}
        parameters: Parameters = {f"{role.name}_offset": -x.zero_point for role, x in zip(self.roles, op.inputs)}
        parameters["output_offset"] = op.output().zero_point
        for name, multiplier in multipliers.items():
            parameters.update(multiplier.named(name))
        parameters["activation_min"], parameters["activation_max"] = self.bounds(op)
        return parameters

    def _on_stored_values(self, op: Node) -> Kernel:
        steps, result = self.steps(op), op.output()
        zero_points = [np.int64(x.zero_point) for x in op.inputs]
        offset, dtype = np.int64(result.zero_point), result.type.dtype
        low, high = map(np.int32, self.bounds(op))

        def run(*operands: Array) -> Array:
            centred = [np.subtract(x, zero, dtype=np.int64) for x, zero in zip(operands, zero_points)]
            return np.minimum(np.maximum((steps(*centred) + offset).astype(np.int32), low), high).astype(dtype)

        return run

    def draw(self, draw: Draw) -> Instance:
        return Instance(self.drawn_operands(draw, self.drawn_shapes(draw)), self.drawn_options(draw))

    def drawn_operands(self, draw: Draw, shapes: Sequence[Shape]) -> list[Operand]:
        kind = draw.type
        if kind.is_integer and (not draw.is_quantized or (self.plain_int16 and kind == INT16 and draw.chance(0.15))):
            domain = integer_domain(draw, kind, self.largest_operand(kind))
            return [Operand(shape, kind, domain, scaled=False) for shape in shapes]
        domain = draw.choice(self.lively) if self.lively and draw.flowing is None and draw.chance(0.85) else None
        operands = [Operand(shape, domain=domain) for shape in shapes]
        if len(shapes) > 1 and shapes[0] == shapes[1] and draw.chance(0.04):
            operands[1] = operands[0]
        return operands

    def largest_operand(self, kind: TensorType) -> int:
        """The magnitude up to which plain integers overflow nothing."""
        return kind.range[1]

    def drawn_shapes(self, draw: Draw) -> list[Shape]:
        shape, count = draw.input_shape(may_be_empty=True), self.least_counts[0]
        return broadcastable(draw, shape, count) if self.broadcasts else [shape] * count

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        return drawn_activation(draw) if self.fuses_activation else {}

    def is_identity(self, op: Node, certain: Certainties) -> bool:
        x, result = op.input(), op.output()
        return self.converts and (x.type, x.scale, x.zero_point) == (result.type, result.scale, result.zero_point)


class Rescaling(Elementwise):
    """Its quantized kernel has one multiplier, from the steps of the input to those of the result."""

    def multipliers(self, op: Node) -> dict[str, Multiplier]:
        return {"output": scale_ratio(op)}

    def steps(self, op: Node) -> Kernel:
        return scale_ratio(op).__call__


class Binary(Elementwise):
    operands = ("input1", "input2")


class Adding(Binary):
    def largest_operand(self, kind: TensorType) -> int:
        return kind.range[1] // 2


class Multiplying(Binary):
    def largest_operand(self, kind: TensorType) -> int:
        return math.isqrt(kind.range[1])


def tabulated(op: Node, kernel: Kernel) -> Kernel:
    """The kernel as a table of its answers, where its operands have 16 bits or fewer in all, as soon as that pays."""
    dtypes = [x.type.dtype for x in op.inputs]
    width = sum(dtype.itemsize for dtype in dtypes)
    if width > 2:
        limits.check_tensor_bytes(8 * op.output().size, f"the working copy of {op.output()}")
        return kernel
    if width == 1 or op.output().size >= _RESULTS_WORTH_A_TABLE:
        return _lookup(kernel, dtypes)
    runs, lookup = count(), cache(lambda: _lookup(kernel, dtypes))
    return lambda *operands: (kernel if next(runs) < _RUNS_WORTH_A_TABLE else lookup())(*operands)


def _lookup(kernel: Kernel, dtypes: Sequence[np.dtype[np.integer]]) -> Kernel:
    """The bits of the operands are the index."""
    unsigned = np.dtype(f"u{dtypes[0].itemsize}")
    every = np.arange(256**unsigned.itemsize, dtype=unsigned)
    if len(dtypes) == 1:
        table = kernel(every.view(dtypes[0]))
        return lambda x: table.take(x.view(unsigned), mode="wrap")
    table, row = kernel(every.view(dtypes[0])[:, None], every.view(dtypes[1])), np.uint16(256)
    return lambda a, b: table.take(a.view(unsigned).astype(np.uint16) * row | b.view(unsigned), mode="wrap")


def sampled(op: Node, function: tables.Function) -> Kernel:
    """`steps` for the ops that LiteRT runs from a table of a float32 function: whole for 8 bits, sparse for 16."""
    x, result = op.input(), op.output()
    if x.type == INT16:
        table = tables.int16_table(function, x.scale, x.zero_point, result.scale, result.zero_point)
        return lambda centred: tables.interpolate(table, centred + x.zero_point) - result.zero_point
    cast = saturate_to_int32 if table_saturates(op) else to_int32

    def steps(centred: Array) -> Array:
        rounded = round_half_away(function(real_values(op, centred)) * (np.float32(1) / np.float32(result.scale)))
        return cast(rounded + np.float32(result.zero_point)) - result.zero_point

    return steps


def table_saturates(op: Node) -> bool:
    """Whether `sampled` holds an entry within int32. In the other tables, the cast overflows."""
    return op.input().type == INT16 or (op.input().type == INT8 and op.arithmetic == "litert")


def real_values(op: Node, centred: Array) -> Array:
    """Of the first operand, in float32."""
    return centred.astype(np.float32) * np.float32(op.input().scale)


def scale_ratio(op: Node) -> Multiplier:
    """From the first operand's steps to the result's. The published sources divide in float32; the wheels do not."""
    return Multiplier.of(op.input().scale / op.output().scale)


def broadcasts_past_rank_4(op: Node) -> bool:
    """Several ops need a later version for that."""
    a, b = op.input(0), op.input(1)
    return a.shape != b.shape and max(a.rank, b.rank) > 4


def refusing(op: Node, position: int, what: str, is_wrong: Kernel, kernel: Kernel) -> Kernel:
    """The kernel, for an op that LiteRT stops if an operand holds certain values."""
    operand = op.input(position)

    def run(*operands: Array) -> Array:
        if is_wrong(operands[position]).any():
            raise Invalid(f"{operand} holds {what}", operand=position)
        return kernel(*operands)

    return run
