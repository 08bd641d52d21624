"""TFLM's own kernels and limits for the ops that move data or call graphs."""

import numpy as np

from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.view import Op
from chef.model.types import INT8, Array


@kernel("SpaceToBatchND", when=of_type(INT8))
def space_to_batch(op: Op, x: Array, block_shape: Array, paddings: Array) -> Array:
    """The padding of int8 is a stored 0, and not the zero point."""
    return op.chef.batched(op, x, np.int8(0))


@limit("SpaceToBatchND", needs_shapes=True)
def unset_padding(op: Op) -> None:
    """Never sets the value that int8 is padded with. It is what the arena held, which chef takes to be zeroed."""
    if op.input().type == INT8 and (zero := op.output().zero_point) and any(op.integers("paddings")):
        op.warn(f"TFLM never sets the padding value: in a zeroed arena it is a stored 0, not the zero point {zero}")


@kernel("ReadVariable")
def read_variable(op: Op, handle: Array) -> Array:
    """Before anything is assigned to it, a variable holds z_result everywhere, which stands for zero."""
    if op.chef.stored(op, handle) is not None:
        return op.chef.definition(op, handle)
    result = op.output()
    return np.full(() if -1 in result.shape else result.shape, result.zero_point).astype(result.type.dtype)
