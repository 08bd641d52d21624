"""Draws inputs that are valid for the ops that consume them."""

import math
from collections import defaultdict
from contextlib import suppress

import numpy as np

from chef import limits
from chef.errors import ChefError, OpError
from chef.model.graph import Model, Operator, Subgraph
from chef.model.tensor import Tensor
from chef.model.types import BOOL, STRING, Array
from chef.numerics import affine, small_floats
from chef.numerics.draws import Draws
from chef.ops import rules
from chef.ops.node import Node, NotKnown
from chef.ops.registry import chef_of
from chef.ops.roles import Domain

# Wide enough to pass both ends of ReLU6.
_FLOAT_REACH = 8.0
_INTEGER_REACH = 100
_SMALLEST_FLOAT = 0.125  # where zero is not allowed
_WORDS = (b"a", b"chef", b"good", b"good day", b"one two three")


def domains(model: Model, graph: Subgraph) -> dict[Tensor, Domain]:
    """What the consumers of each tensor allow, also through ops that only move it."""
    found: dict[Tensor, list[Domain]] = defaultdict(list)
    for operator in reversed(graph.operators):
        for position, tensor in enumerate(operator.inputs):
            if tensor is not None:
                found[tensor] += _operand_domains(model, operator, position, found)
    return {tensor: _narrowest(allowed) for tensor, allowed in found.items() if allowed}


def _operand_domains(
    model: Model, operator: Operator, position: int, found: dict[Tensor, list[Domain]]
) -> list[Domain]:
    chef = chef_of(operator)
    allowed = []
    with suppress(OpError, NotKnown, ArithmeticError, IndexError, ValueError):  # preparing reports a broken op
        op = Node(chef, operator, model, {})
        rules.check_counts(op)
        if own := chef.domain(op, position):
            allowed.append(own)
    if (chef.moves_data or chef.converts) and chef.role(position).kind == "data":
        later = [domain for result in operator.outputs if result for domain in found.get(result, ())]
        allowed += [_narrowest(later)] if later else []
    return allowed


def _narrowest(allowed: list[Domain]) -> Domain:
    return Domain(
        max((domain.low for domain in allowed if domain.low is not None), default=None),
        min((domain.high for domain in allowed if domain.high is not None), default=None),
        any(domain.nonzero for domain in allowed),
        any(domain.ascending for domain in allowed),
        next((domain.exactly for domain in allowed if domain.exactly is not None), None),
    )


def draw(tensor: Tensor, domain: Domain | None, draws: Draws) -> Array:
    kind, size, domain = tensor.type, tensor.size, domain or Domain()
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
    """Narrow and quantized types get their whole range, with both ends; wide ones small numbers."""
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
    zero = tensor.zero_point if scaled else 0
    skips_zero = domain.nonzero and low <= zero <= high and low < high
    values = draws.integers(low, high - skips_zero, tensor.size, tensor.type.dtype)
    if tensor.size >= 4 and tensor.type.bits <= 16:
        place = int(draws.integers(0, tensor.size - 1, 1)[0])
        values[place], values[place - tensor.size // 2] = low, high - skips_zero
    return values + (values >= zero).astype(values.dtype) if skips_zero else values
