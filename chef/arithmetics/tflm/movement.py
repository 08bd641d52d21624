"""TFLM's own kernels and limits for the ops that move data or call graphs."""

import numpy as np

from chef.arithmetics.common import copying
from chef.arithmetics.declarations import kernel, limit, of_type
from chef.arithmetics.view import Op
from chef.model.types import INT8, INT16, Array

four_axes = copying.rank_limit(4, "StridedSlice")
five_axes = copying.rank_limit(5, "Transpose", "Slice", *copying.PADS)
six_axes = copying.rank_limit(6, "ReverseV2", "DynamicUpdateSlice")
eight_axes = copying.rank_limit(8, "Squeeze")


@limit(*copying.VERIFIED)
def unverified_quantization(op: Op) -> None:
    """Does not compare the quantization of data and results."""
    copying.warn_of_changed_meaning(op)


@limit(*copying.PADS)
def quantization_of_padding(op: Op) -> None:
    """Refuses int8 `constant_values` whose scale or zero point is not the result's."""
    copying.check_pad_quantization(op, verifies_value=op.input().type == INT8)


@limit(*copying.PADS)
def int16_padding(op: Op) -> None:
    """Pads int16 with a stored 0, whatever its zero point, if there are no `constant_values`."""
    if op.input().type == INT16 and (zero := op.output().zero_point) and not op.optional("constant_values"):
        op.warn(f"TFLM pads int16 with a stored 0, and not with the zero point {zero}", "miscomputed")


@limit("ZerosLike")
def stored_zeros(op: Op) -> None:
    """Takes int8, and ignores its zero point."""
    if op.input().type == INT8 and op.output().zero_point:
        op.warn(f"it writes stored zeros, whatever the zero point of {op.output()}")


@limit("Concatenation", needs_shapes=True)
def joined_scalars(op: Op) -> None:
    """Crashes on scalars."""
    if op.input().rank == 0:
        op.warn("TFLM crashes on joining scalars; use Pack", "refused")


@limit("Transpose", needs_shapes=True)
def permutation(op: Op) -> None:
    """Refuses a scalar, and negative axes."""
    if min(perm := op.integers("perm"), default=-1) < 0:
        op.warn(f"TFLM refuses the permutation {perm}: it needs at least one axis, and no negative one", "refused")


@limit("Slice")
def slice_settings(op: Op) -> None:
    """Reads `size` in the type of `begin`."""
    if (begin := op.input("begin")).type != (size := op.input("size")).type:
        op.warn(f"TFLM misreads {size}, since it differs in type from {begin}", "miscomputed")


@limit("StridedSlice", needs_shapes=True)
def plain_entries(op: Op) -> None:
    """Takes entry k for axis k, and `end` for a place, when it checks the shape of the result. So it mostly refuses
    `offset`, `ellipsis_mask`, `new_axis_mask`, and fewer entries than axes.
    """
    has_options = any(op.options[name] for name in ("offset", "ellipsis_mask", "new_axis_mask"))
    if has_options or op.input("begin").size < op.input().rank:
        op.warn("TFLM may refuse it: it needs an entry for each axis, and no offset, ellipsis or new axis", "refused")


@kernel("SpaceToBatchND", when=of_type(INT8))
def space_to_batch(op: Op, x: Array, block_shape: Array, paddings: Array) -> Array:
    """The padding of int8 is a stored 0, and not the zero point."""
    return op.chef.tiles(op).to_batch(x, np.int8(0))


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
