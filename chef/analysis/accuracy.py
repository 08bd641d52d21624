"""For one operator and its operands: the scale of its rounding errors, and the values that it stands for."""

import math
from collections.abc import Sequence

import numpy as np

from chef.analysis.rules import evaluate, with_values
from chef.arithmetics.common import fused_activation
from chef.model import Quantization, Tensor
from chef.model.types import FLOAT16, FLOAT32, Array
from chef.numerics import affine
from chef.numerics.comparison import BY_ARITHMETIC
from chef.ops.base import Node

Operands = Sequence[Array | None]

# An op that cannot tell its terms, such as a recurrent one, is taken to have them this far above its largest result.
_UNKNOWN_TERMS = 10
_UNKNOWN_LEAST = 0.1
# The error of a sum that is added term by term grows with the root of their number, which matters past this many.
_SHORT_SUM = 4096
_SHORT_HALF_SUM = 16  # a kernel may keep its partial sums in float16, whose bound has no room to spare


def magnitudes(op: Node, operands: Operands, results: Sequence[Array]) -> list[Array | None]:
    """For each element of each float result, the size that its rounding error is a share of. All are finite."""
    if not any(map(_is_float, results)):
        return [None] * len(results)
    chef = op.chef
    sums = _sums_of_terms(op, operands) if chef.rounds_by == "terms" else None
    present = [x.astype(np.float32) if x.dtype == np.float16 else x for x in operands if x is not None]
    found: list[Array | None] = []
    for result in results:
        if not _is_float(result):
            found.append(None)
            continue
        own = _finite(np.abs(result).astype(np.float32 if result.itemsize < 8 else np.float64))
        stated = chef.magnitudes(op, present, result) if sums is None else sums
        if stated is None:
            stated = np.minimum(_UNKNOWN_TERMS * float(own.max(initial=0)) + _UNKNOWN_LEAST, np.finfo(own.dtype).max)
        if chef.may_drift and result.dtype == np.float32:
            stated = stated + _drift(op, operands, result) / BY_ARITHMETIC.rounding
        found.append(np.asarray(np.maximum(np.maximum(own, _finite(stated)), chef.least_magnitude)))
    return found


def true_results(op: Node, operands: Operands) -> list[Array]:
    """What an op with a quirk stands for. A quantized one is computed on real numbers, and rounded once."""
    if not op.input(op.chef.lead).type.is_integer:
        return evaluate(op, operands, op.chef.true_kernel)
    tensors, values = list(op.operands), list(operands)
    for position, (tensor, value) in enumerate(zip(op.operands, operands)):
        if tensor and value is not None and op.chef.role(position).kind != "setting":
            tensors[position] = Tensor(tensor.name, FLOAT32, value.shape)
            values[position] = affine.to_real(value, _with_scale(tensor)).astype(np.float32)
    real = op.seeing(tensors, {})
    real.results = [Tensor(result.name) for result in op.outputs]
    exact = evaluate(real, values, op.chef.true_kernel)
    return [affine.to_stored(np.nan_to_num(y), _with_scale(result)) for y, result in zip(exact, op.outputs)]


def _sums_of_terms(op: Node, operands: Operands) -> Array:
    """The op itself gives them, from absolute operands and without its activation."""
    chef = op.chef
    tensors, values = list(op.operands), list(operands)
    for position, (tensor, value) in enumerate(zip(op.operands, operands)):
        if tensor and value is not None and chef.role(position).kind != "setting":
            kind = FLOAT32 if tensor.type == FLOAT16 else tensor.type  # where the sums cannot overflow
            tensors[position] = tensor.like(type=kind, buffer=None, sparsity=None)
            values[position] = np.asarray(np.abs(value), kind.dtype)
    plain = op.seeing(tensors, {})
    plain.warnings = {}
    plain.options = op.options | {name: "NONE" for name in op.options if name == fused_activation.OPTION}
    sums = np.abs(evaluate(plain, values)[0])
    terms = max(value.size for value in values if value is not None) / max(sums.size, 1)
    if op.output().type == FLOAT16:
        sized = with_values(op, operands)  # where only the run tells the shapes, `op` has none
        sized.results = [op.output().like(shape=sums.shape)]
        return sums * max(1, math.sqrt(max(terms, chef.terms_per_result(sized)) / _SHORT_HALF_SUM))
    return sums * max(1, math.sqrt(terms / _SHORT_SUM))


def _drift(op: Node, operands: Operands, result: Array) -> Array:
    """How far the definition is from the result."""
    plain = op.seeing(op.operands, {})
    plain.warnings = {}
    return _finite(np.abs(evaluate(plain, operands, op.chef.prepare)[0] - result))


def _with_scale(tensor: Tensor) -> Tensor:
    return tensor if tensor.is_quantized else tensor.like(quant=Quantization.of(1, 0))


def _is_float(values: Array) -> bool:
    return values.dtype.kind in "fc"


def _finite(values: Array) -> Array:
    values = np.asarray(values)
    return np.where(np.isfinite(values), values, values.dtype.type(0))
