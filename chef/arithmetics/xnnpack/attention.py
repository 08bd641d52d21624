"""The delegate's attention, which it builds of matrix products and a softmax."""

from chef.arithmetics.declarations import limit
from chef.arithmetics.litert.genai import ATTENTION
from chef.arithmetics.view import Op
from chef.arithmetics.xnnpack.placement import takes
from chef.model.types import FLOAT32

_WIDTH_BITS, _EIGHT_BYTES = 3, 3  # in the type byte of a FlexBuffers root


@takes(ATTENTION)
def attention(op: Op) -> bool:
    """The delegate takes it in float32, if the values have the depth of the query and a mask has every entry."""
    query, value, mask = op.input("query"), op.input("value"), op.optional("mask")
    is_float32 = all(tensor and tensor.type == FLOAT32 for tensor in op.operator.inputs)
    return is_float32 and query.shape[-1:] == value.shape[-1:] and (not mask or mask.shape[-1:] == value.shape[1:2])


@limit(ATTENTION)
def misread_options(op: Op) -> None:
    """In the delegate, `scale` and `logit_cap` must be positive floats of 32 bits. It ignores an integer, reads half of
    a float of 64 bits, and takes a float that is not positive as it is.
    """
    for name in filter(op.options.__contains__, op.chef.option_types):
        value, is_wide = op.options[name], op.operator.custom_options[-2] & _WIDTH_BITS == _EIGHT_BYTES
        is_misread = (is_wide or value <= 0) if isinstance(value, float) else value > 0
        if is_misread:
            op.warn(f"XNNPACK misreads its {name}, which is no positive float of 32 bits", "miscomputed")


@limit(ATTENTION, needs_shapes=True)
def batches_of_one_group(op: Op) -> None:
    """In the delegate, fails on keys with one group and several batches."""
    if (key := op.input("key")).shape[2] == 1 < key.shape[0]:
        op.warn(f"XNNPACK takes it and then fails, since {key} has one group and several batches", "refused")
