"""The optimized kernels of the ops that scale each element by a measure of its row."""

import numpy as np

from chef.arithmetics.declarations import kernel, of_type
from chef.arithmetics.view import Op, Parameters
from chef.model.types import INT8, UINT8, Array
from chef.numerics.fixed_point import round_half_away, to_int32, wrap32
from chef.numerics.tables import in_float32


def exponentials(op: Op) -> Array:
    """For each distance of an 8-bit value below the largest of its row."""
    step = -np.float32(op.input().scale) * np.float32(op.options.get("beta", 1))
    return in_float32(np.exp, step * np.arange(256, dtype=np.float32))


def _terms_and_totals(op: Op, x: Array) -> tuple[Array, Array]:
    terms = exponentials(op).take((x.max(-1, keepdims=True) - x).view(np.uint8))
    return terms, np.add.accumulate(terms, -1)[..., -1:]


@kernel("Softmax", when=of_type(INT8, UINT8))
def softmax(op: Op, x: Array) -> Array:
    """An 8-bit input is computed in float32. E = exp(f(f(-s_input * beta) * (max - input))), rounded to float32, where
    max is the largest of the row. T sums E from first to last, and p = f(E * f(1 / f(T * s_result))).

    The result is p + z_result, with ties away from zero. A uint8 result is floor(f(p + 0.5)), whatever its zero point.

    Upstream: optimized_ops::Softmax.
    """
    result = op.output()
    if not x.size:
        return np.empty(x.shape, result.type.dtype)
    terms, totals = _terms_and_totals(op, x)
    shares = terms * (np.float32(1) / (totals * np.float32(result.scale)))
    if result.type == UINT8:
        steps = to_int32(shares + np.float32(0.5))
    else:
        steps = wrap32(op.arithmetic.cast_to_int32(round_half_away(shares)) + result.zero_point)
    return np.clip(steps, *result.type.range).astype(result.type.dtype)


@kernel("LogSoftmax", when=of_type(INT8, UINT8))
def log_softmax(op: Op, x: Array) -> Array:
    """An 8-bit input is computed in float32, from its stored values. E = exp(f(-s_input * (max - input))), where max is
    the largest of the row, and T sums E from first to last. E and log(T) are rounded to float32.

    With c = f(multiply_add(max, s_input, log(T)) / s_result),
    result = multiply_add(input, f(s_input / s_result), -c) + z_result, with ties to even.

    Upstream: optimized_ops::LogSoftmax.
    """
    if not x.size:
        return np.empty_like(x)
    result, stored, multiply_add = op.output(), x.astype(np.float32), op.arithmetic.multiply_add
    scale, step = np.float32(op.input().scale), np.float32(result.scale)
    logs = in_float32(np.log, _terms_and_totals(op, x)[1])
    offsets = multiply_add(stored.max(-1, keepdims=True), scale, logs) / step
    steps = np.rint(multiply_add(stored, scale / step, -offsets))
    return np.clip(to_int32(steps) + result.zero_point, *result.type.range).astype(x.dtype)


@softmax.parameters
@log_softmax.parameters
def _table(op: Op, usual: Parameters) -> Parameters:
    return {"exp_table": exponentials(op)}


@kernel("LocalResponseNormalization")
def local_response_normalization(op: Op, x: Array) -> Array:
    """The window of channel c is whole: it runs from c - radius to c + radius, as in TensorFlow.

    Upstream: optimized_ops::LocalResponseNormalization.
    """
    return op.chef.true_kernel(op)(x)
