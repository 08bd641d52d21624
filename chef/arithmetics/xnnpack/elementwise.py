"""The delegate's kernels for the elementwise ops in 8 bits."""

import math

import numpy as np

from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.view import Op, Parameters
from chef.arithmetics.xnnpack.placement import producer_of
from chef.arithmetics.xnnpack.scales import (
    centred,
    clamped,
    inverse_scale,
    is_8_bit,
    named_bounds,
    product_ratio,
    ratio,
)
from chef.model.types import FLOAT32, Array
from chef.numerics.tables import Function, in_float32

_FUNCTIONS: dict[str, Function] = {
    "Logistic": lambda v: 1 / (1 + np.exp(-v)),
    "Tanh": np.tanh,
    "ELU": lambda v: np.where(v < 0, np.expm1(v), v),
}
# The delegate joins runs of these into a table. A MaxPool2D of one pixel is a clamp to it.
_TABULATED = ("ADD", "SUB", "MUL", "LOGISTIC", "TANH", "ELU", "LEAKY_RELU", "QUANTIZE", "MAX_POOL_2D")


@kernel("Add", "Sub", when=is_8_bit, pointwise=True)
def add(op: Op, input1: Array, input2: Array) -> Array:
    """In 8 bits, each operand x has r_x = f(s_x / s_result) and m_x = even(r_x * 2^n), where n is 20 less the floor of
    log2 of the larger r. Sub negates m_input2. With total the sum of (x - z_x) * m_x over both operands,
    result = clamp(((total + 2^(n - 1)) >> n) + z_result).

    Upstream: xnn_init_qs8_add_minmax_scalar_params, and the qs8-vadd kernels.
    """
    first, second, shift = _add_multipliers(op)
    total = centred(input1, op.input(0)) * first + centred(input2, op.input(1)) * second
    return clamped(op, ((total + (1 << shift - 1)) >> shift) + op.output().zero_point)


@add.parameters
def _add_parameters(op: Op, usual: Parameters) -> Parameters:
    first, second, shift = _add_multipliers(op)
    return {"input1_multiplier": first, "input2_multiplier": second, "output_shift": -shift, **named_bounds(op)}


def _add_multipliers(op: Op) -> tuple[int, int, int]:
    ratios = [float(ratio(x, op.output())) for x in op.inputs]
    shift = 21 - math.frexp(max(ratios))[1]
    first, second = (round(math.ldexp(each, shift)) for each in ratios)
    return first, -second if op.chef.name == "Sub" else second, shift


def _is_square(op: Op) -> bool:
    return is_8_bit(op) and op.operator.inputs[0] is op.operator.inputs[1]


@kernel("Mul", when=_is_square, pointwise=True)
def square(op: Op, x: Array, same: Array) -> Array:
    """In 8 bits, a tensor times itself is a square: with v = f((input1 - z_input1) * s_input1),
    result = clamp(even(multiply_add(f(v * v), f(1 / s_result), z_result))).

    Upstream: optimize_common_subgraphs_mul_to_sqr.
    """
    return _from_reals(op, _to_reals(op, x) * _to_reals(op, same))


@limit("Mul")
def square_in_a_table(op: Op) -> None:
    """In the delegate, a square after an elementwise operator may go into one table with it. It is then rounded as
    any other product, which can differ by a step.
    """
    producer = producer_of(op.operator.inputs[0], op) if _is_square(op) else None
    if producer and producer.code in _TABULATED:
        x = np.arange(256).astype(op.input().type.dtype)
        with np.errstate(all="ignore"):
            if (square.function(op, x, x) != multiply.function(op, x, x)).any():
                op.warn(f"XNNPACK may round the square of {op.input()} in either of two ways", "inexact")


@kernel("Mul", when=is_8_bit, pointwise=True)
def multiply(op: Op, input1: Array, input2: Array) -> Array:
    """In 8 bits, with M = f(s_input1 * s_input2 / s_result),
    result = clamp(requantize((input1 - z_input1) * (input2 - z_input2), M) + z_result).

    Upstream: the qs8-vmul kernels.
    """
    products = centred(input1, op.input(0)) * centred(input2, op.input(1))
    steps = op.arithmetic.product_rounding(op)(products, product_ratio(op).reshape(()))
    return clamped(op, steps + op.output().zero_point)


@multiply.parameters
def _multiply_parameters(op: Op, usual: Parameters) -> Parameters:
    return {"requantization_scale": product_ratio(op).item(), **named_bounds(op)}


@kernel(*_FUNCTIONS, when=is_8_bit, pointwise=True)
def function_of_reals(op: Op, x: Array) -> Array:
    """In 8 bits, g is the function of f((input - z_input) * s_input), rounded to float32, and
    result = clamp(even(multiply_add(g, f(1 / s_result), z_result))).

    Upstream: unary_ukernel_quantized, among XNNPACK's reference kernels.
    """
    return _from_reals(op, in_float32(_FUNCTIONS[op.chef.name], _to_reals(op, x)))


def _to_reals(op: Op, x: Array) -> Array:
    return centred(x, op.input()).astype(np.float32) * np.float32(op.input().scale)


def _from_reals(op: Op, reals: Array) -> Array:
    steps = op.arithmetic.multiply_add(reals, inverse_scale(op.output()), np.float32(op.output().zero_point))
    return clamped(op, np.rint(steps))


@kernel("LeakyRelu", when=is_8_bit, pointwise=True)
def leaky_relu(op: Op, x: Array) -> Array:
    """In 8 bits, d = input - z_input and r = f(s_input / s_result). m = even(256 * r) where d >= 0, and elsewhere
    even(256 * f(r * alpha)). result = clamp(((d * m + 128) >> 8) + z_result).

    Upstream: the qs8-vlrelu kernels.
    """
    steps = centred(x, op.input())
    return _in_256ths(op, steps * np.where(steps < 0, _slope(op, op.options["alpha"]), _slope(op)))


@leaky_relu.parameters
def _leaky_relu_parameters(op: Op, usual: Parameters) -> Parameters:
    slopes = {"positive_multiplier": _slope(op), "negative_multiplier": _slope(op, op.options["alpha"])}
    return {**slopes, "output_shift": -8}


@kernel("Quantize", when=is_8_bit, pointwise=True)
def requantize(op: Op, x: Array) -> Array:
    """Within one 8-bit type, with m = even(256 * f(s_input / s_result)),
    result = clamp((((input - z_input) * m + 128) >> 8) + z_result).

    Upstream: the qs8-vcvt kernels.
    """
    return _in_256ths(op, centred(x, op.input()) * _slope(op))


@requantize.parameters
def _requantize_parameters(op: Op, usual: Parameters) -> Parameters:
    return {"output_multiplier": _slope(op), "output_shift": -8}


def _slope(op: Op, factor: float = 1) -> int:
    return round(256 * float(ratio(op.input(), op.output()) * np.float32(factor)))


def _in_256ths(op: Op, products: Array) -> Array:
    return clamped(op, ((products + 128) >> 8) + op.output().zero_point)


@kernel("Quantize", when=of_type(FLOAT32), pointwise=True)
def quantize(op: Op, x: Array) -> Array:
    """From floats, result = clamp(to_steps(f(input * f(1 / s_result))) + z_result).

    Upstream: the f32-qs8-vcvt kernels.
    """
    steps = op.arithmetic.to_steps(x * inverse_scale(op.output()))
    return clamped(op, steps + np.float32(op.output().zero_point))


@square.parameters
@function_of_reals.parameters
@quantize.parameters
def _parameters_from_reals(op: Op, usual: Parameters) -> Parameters:
    return {"inverse_output_scale": float(inverse_scale(op.output())), **named_bounds(op)}
