"""Draws the values of one tensor from a domain."""

import math

import numpy as np

from chef import limits
from chef.errors import ChefError
from chef.model import Tensor, small_floats
from chef.model.types import BOOL, STRING, Array
from chef.numerics import affine
from chef.numerics.draws import Draws
from chef.ops.roles import Domain

# Wide enough to pass both ends of ReLU6.
_FLOAT_REACH = 8.0
_INTEGER_REACH = 100
_SMALLEST_FLOAT = 0.125  # where zero is not allowed
_WORDS = (b"a", b"chef", b"good", b"good day", b"one two three")


@np.errstate(all="ignore")  # a domain may pass what the type holds
def draw(tensor: Tensor, domain: Domain, draws: Draws) -> Array:
    kind, size = tensor.type, tensor.size
    if kind.is_opaque or min(tensor.shape, default=0) < 0:
        raise ChefError(f"no values can be drawn for the input {tensor}")
    if tensor.rank > limits.RANK:
        raise limits.exceeded("rank", limits.RANK, f'"{tensor.name}"')
    limits.check_tensor_bytes(math.prod(filter(None, tensor.shape)) * kind.dtype.itemsize, f"the input {tensor}")
    if domain.exactly is not None and domain.exactly.size == size:
        values = domain.exactly.astype(kind.dtype)
    elif kind == STRING:
        values = np.array(_WORDS, object)[draws.integers(0, len(_WORDS) - 1, size)]
    elif kind == BOOL:
        values = draws.integers(0, 1, size, bool)
    elif domain.gapless:
        values = (np.cumsum(draws.integers(0, 1, size) * (np.arange(size) > 0)) + (domain.low or 0)).astype(kind.dtype)
    elif kind.is_integer:
        values = _integers(tensor, domain, draws)
    elif kind.is_float:
        values = _floats(size, domain, draws).astype(kind.dtype)
        values = small_floats.rounded(values, kind) if kind in small_floats.SMALL_FLOATS else values
    else:
        values = _floats(2 * size, domain, draws).view(np.complex128).astype(kind.dtype)
    return (np.sort(values.ravel()) if domain.ascending else values).reshape(tensor.shape)


def _floats(size: int, domain: Domain, draws: Draws) -> Array:
    low = min(-_FLOAT_REACH, (domain.high or 0) - _FLOAT_REACH) if domain.low is None else domain.low
    high = max(_FLOAT_REACH, low + _FLOAT_REACH) if domain.high is None else domain.high
    values = draws.uniform(low, high, size)
    if domain.nonzero:
        values += np.copysign(_SMALLEST_FLOAT, values) * (np.abs(values) < _SMALLEST_FLOAT)
    return np.clip(values, low, high)


def _integers(tensor: Tensor, domain: Domain, draws: Draws) -> Array:
    """Narrow and quantized types get their whole range, or min to max, with both ends; wide ones small numbers."""
    first, last = tensor.type.range
    low, high = (first, last) if tensor.type.bits <= 16 else (max(first, -_INTEGER_REACH), _INTEGER_REACH)
    scaled = 0 < tensor.scale < math.inf

    def stored(real: float) -> int:
        return int(affine.to_stored(np.asarray(real), tensor)) if scaled else min(max(int(real), first), last)

    if domain.low is not None:
        low = stored(domain.low)
        high = max(high, low)
    if domain.high is not None:
        high = stored(domain.high)
        low = min(low, high)
    if scaled and (quant := tensor.quant) and len(quant.min) == len(quant.max) == 1 and quant.min[0] < quant.max[0]:
        least, most = max(low, stored(quant.min[0])), min(high, stored(quant.max[0]))
        low, high = (least, most) if least < most else (low, high)
    zero = tensor.zero_point if scaled else 0
    skips_zero = domain.nonzero and low <= zero <= high and low < high
    values = draws.integers(low, high - skips_zero, tensor.size, tensor.type.dtype)
    if tensor.size >= 4 and tensor.type.bits <= 16:
        place = int(draws.integers(0, tensor.size - 1, 1)[0])
        values[place], values[place - tensor.size // 2] = low, high - skips_zero
    return values + (values >= zero).astype(values.dtype) if skips_zero else values
