"""The base of the ops that apply one function at each place of their broadcast operands."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from chef import limits
from chef.arithmetics.common import overflow
from chef.arithmetics.view import Parameters
from chef.errors import Invalid
from chef.model import small_floats
from chef.model.types import BFLOAT16, INT16, Array, Shape, TensorType
from chef.numerics import tables
from chef.numerics.fixed_point import round_half_away, wrap32
from chef.numerics.multiplier import Multiplier
from chef.ops.base import Certainties, Kernel, Node, OpChef
from chef.ops.common.checks import broadcast, differing_quantization, require_scales, same_shape, same_type
from chef.ops.common.drawn import broadcastable, drawn_activation
from chef.ops.common.drawn_values import integer_domain
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.roles import Domain

INTERPOLATES = "interpolates in a table of a few hundred values"  # the quirk of many int16 kernels


class Refusal(NamedTuple):
    """The values of one operand that stop a run."""

    position: int
    what: str
    test: Callable[[Array], Array]


class Elementwise(OpChef):
    """State `plain`, or just a `function`, for floats and plain integers, and `steps` for the `quantized` types."""

    elementwise = True

    function: Kernel
    quantized_forms: Sequence[str] = ("in_integers", "steps")  # the methods that define those types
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

    @cached_property
    def defined_by(self) -> Sequence[str]:  # type: ignore[override]
        plain = ["plain"] if self.plain.__doc__ else []  # else the op's own docstring has the formula
        rounded = ["in_bfloat16"] if BFLOAT16 in self.accepts and not self.result_type else []
        return [*plain, *rounded, *(self.quantized_forms if self.quantized else ())]

    def definition(self, op: Node, *operands: Any) -> Any:
        self.check_values(op, *operands)
        if self.is_quantized(op):
            return self.in_integers(op, *operands)
        return self.in_bfloat16(op, *operands) if op.output().type == BFLOAT16 else self.plain(op, *operands)

    def plain(self, op: Node, *operands: Any, **_: Any) -> Array:
        return self.function(*operands)

    def in_bfloat16(self, op: Node, *operands: Array) -> Array:
        """A bfloat16 result is computed in float32, and then rounded to the nearest with ties to even."""
        return small_floats.rounded(self.plain(op, *operands), BFLOAT16)

    def in_integers(self, op: Node, *operands: Array) -> Array:
        """Quantized: result = clamp(steps + z_result), where the sum wraps in int32. In the formula for steps, each
        operand stands for its stored value less its zero point. Runtimes expect the zero point 0 of an int16.
        """
        return self.stored(op, self.steps(op, *self.centred(op, *operands)))

    def steps(self, op: Node, *centred: Any, **_: Any) -> Array:
        """From the operands less their zero points to the result less its own, all int64, before saturation."""
        raise NotImplementedError

    def centred(self, op: Node, *operands: Array) -> list[Array]:
        return [x.astype(np.int64) - tensor.zero_point for x, tensor in zip(operands, op.inputs)]

    def stored(self, op: Node, steps: Array) -> Array:
        result, (low, high) = op.output(), self.bounds(op)
        return np.minimum(np.maximum(wrap32(steps + result.zero_point), low), high).astype(result.type.dtype)

    def refusal(self, op: Node) -> Refusal | None:
        return None

    def check_values(self, op: Node, *operands: Array) -> None:
        if (refusal := self.refusal(op)) and refusal.test(operands[refusal.position]).any():
            raise Invalid(f"{op.input(refusal.position)} holds {refusal.what}", operand=refusal.position)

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
                # The bound is that of the definition. A runtime's own kernel comes with its own limits.
                if not self.largest_int32(op) < overflow.LIMIT and not op.arithmetic.own_kernel(op):
                    overflow.warn(op)
        elif op.input().is_quantized and not self.converts:
            self.check_ignored_quantization(op)

    def check_ignored_quantization(self, op: Node) -> None:
        """For quantized operands of a kernel that takes them for plain integers."""
        if not self.shares_quantization:
            op.warn(f"it works on the stored values of {op.input()}, whatever their scale")
        elif pair := differing_quantization(op.inputs, op.outputs):
            op.warn(f"{pair}; the values are not rescaled")

    def check_quantized(self, op: Node) -> None:
        require_scales(*op.inputs, op.output())
        for tensor in (*op.inputs, op.output()):
            if tensor.type == INT16 and tensor.zero_point:
                op.warn(f"{tensor} has zero point {tensor.zero_point}, and runtimes expect 0 for int16", "refused")

    def largest_int32(self, op: Node) -> float:
        """A bound on what the quantized kernel keeps in an int32. By default, each multiplier scales the input."""
        return overflow.reach(op.input()) * max((each.gain for each in self.multipliers(op).values()), default=0)

    def shapes(self, op: Node) -> Shape:
        return broadcast(*op.inputs) if self.broadcasts else same_shape(op)

    def domain(self, op: Node, position: int) -> Domain | None:
        return self.domains.get(position)

    def prepare(self, op: Node) -> Kernel:
        may_look_up = operand_bytes(op) <= 2 and (not op.has_machine or op.machine.fast)
        if self.is_quantized(op) and not may_look_up:
            limits.check_tensor_bytes(8 * op.output().size, f"the working copy of {op.output()}")
        return super().prepare(op)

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

    def steps(self, op: Node, x: Array) -> Array:
        """steps = rescale(input, s_input / s_result)."""
        return op.arithmetic.rescale(x, scale_ratio(op))


class Sampled(Elementwise):
    """Its quantized kernels read a table of a float32 function: a whole one for 8 bits, a sparse one for 16."""

    quantized_forms: Sequence[str] = ("in_integers", "sample", "in_table", "interpolated")

    def sample(self, op: Node, x: Array) -> Array:
        """The function in the table, with the same bits on every CPU."""
        raise NotImplementedError

    def steps(self, op: Node, x: Array) -> Array:
        if op.input().type == INT16:
            return self.interpolated(op, x)
        return self.in_table(op, self.sample(op, real_values(op, x)))

    def in_table(self, op: Node, samples: Array) -> Array:
        """8 bits: steps = round(f(g(input * s_input) * (1 / s_result))), with ties away from zero. The zero point is
        added in float32, and a sum beyond int32 becomes the lowest integer.

        chef rounds exp, log, tanh and erfc correctly. A C library may not, and then a rare entry is one step off.
        """
        result = op.output()
        rounded = round_half_away(samples * (np.float32(1) / np.float32(result.scale)))
        return op.arithmetic.table_entries(op, rounded + np.float32(result.zero_point)) - result.zero_point

    def interpolated(self, op: Node, x: Array) -> Array:
        """int16: a table T has g at 513 evenly spaced inputs, from the lowest to the highest, in steps of the result.
        Each entry is moved by half of the error that interpolation makes in the middle of the span after it. With
        i = (input >> 7) + 256, steps = T[i] + (((T[i + 1] - T[i]) * (input & 127) + 64) >> 7).

        Upstream: LUTPopulate and LUTLookup.
        """
        source, result = op.input(), op.output()
        parameters = source.scale, source.zero_point, result.scale, result.zero_point
        table = tables.int16_table(partial(self.sample, op), *parameters, multiply_add=op.arithmetic.multiply_add)
        return tables.interpolate(table, x + source.zero_point) - result.zero_point

    def unless_saturated(self, op: Node, largest_entry: float) -> float:
        """For `largest_int32`: 0 where the table holds its entries within int32."""
        if largest_entry < overflow.LIMIT:
            return largest_entry
        saturates = op.input().type == INT16 or op.arithmetic.table_entries(op, np.array(2.0**31)) > 0
        return 0 if saturates else largest_entry


class Binary(Elementwise):
    operands = ("input1", "input2")


class Adding(Binary):
    def largest_operand(self, kind: TensorType) -> int:
        return kind.range[1] // 2


class Multiplying(Binary):
    def largest_operand(self, kind: TensorType) -> int:
        return math.isqrt(kind.range[1])


def described(summary: str, formula: str, upstream: str) -> str:
    """The docstring of an op that is an instance of a shared class."""
    return f"{summary}\n\n{formula}\n\nUpstream: {upstream}."


def operand_bytes(op: Node) -> int:
    """Of one element of each operand, together."""
    return sum(x.type.dtype.itemsize for x in op.inputs)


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
