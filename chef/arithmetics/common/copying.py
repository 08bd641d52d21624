"""What the runtimes' limits for the ops that copy stored values have in common."""

from chef.arithmetics.declarations import Limit, limit
from chef.arithmetics.view import Op
from chef.model.types import INT16

# Where quantization differs, some runtimes refuse these and others copy all the same. Each has a limit that says which.
VERIFIED = ("ExpandDims", "Fill", "Pack", "Unpack", "MirrorPad", "SpaceToBatchND", "BatchToSpaceND")
PADS = ("Pad", "PadV2")


def warn_of_changed_meaning(op: Op) -> None:
    if pair := op.chef.differing_quantization(op):
        op.warn(f"{pair}, which changes what the copied values mean")


def check_pad_quantization(op: Op, verifies_value: bool) -> None:
    value = op.optional("constant_values")
    if verifies_value and value and (pair := op.chef.differing_quantization(op, [value])):
        op.warn(f"{pair}, which {op.arithmetic.runtime} refuses", "refused")
    else:
        warn_of_changed_meaning(op)


def warn_of_int16_zero_point(op: Op) -> None:
    if (x := op.input(op.chef.lead)).type == INT16 and x.zero_point:
        op.warn(f"{op.arithmetic.runtime} refuses {x}, whose zero point is {x.zero_point} and not 0", "refused")


def warn_if_empty(op: Op) -> None:
    if not op.input().size:
        op.warn(f"{op.arithmetic.runtime} fails on the empty {op.input()}", "refused")


def rank_limit(most: int, *ops: str) -> Limit:
    def rank(op: Op) -> None:
        if op.input().rank > most:
            op.warn(f"{op.arithmetic.runtime} takes up to {most} axes, and refuses {op.input()}", "refused")

    rank.__doc__ = f"Refuses an input of more than {most} axes."
    return limit(*ops, needs_shapes=True)(rank)
