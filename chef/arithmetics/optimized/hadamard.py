"""LiteRT's kernel of aeq.hadamard_rotation, which its reference resolver lacks."""

from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op

_OP = "Custom/aeq.hadamard_rotation"


@limit(_OP, needs_shapes=True)
def other_ranks(op: Op) -> None:
    """Takes an input whose rank is not 3 for a matrix of its first two sizes, and copies the elements beyond those."""
    if (x := op.input()).rank not in (2, 3) and op.options["hadamard_size"] > 1:
        op.warn(f"LiteRT rotates only a part of {x}, since its rank is not 2 or 3", "miscomputed")


@limit(_OP, needs_shapes=True)
def fixed_result(op: Op) -> None:
    """Does not resize its result along with the input, and so writes past its end or leaves a part of it unwritten."""
    if (declared := op.operator.inputs[0]) and declared.shape != op.input().shape:
        op.warn(f"LiteRT does not resize its result to the shape of {op.input()}", "miscomputed")
