"""Results whose scale and zero point follow from the op, or from its operand."""

from chef.arithmetics.view import Op
from chef.model import Quantization


def departure(op: Op, tolerance: float = 0) -> str | None:
    """Words for how the first result differs from them. `tolerance` is a share of the scale."""
    result, fixed = op.output(), op.chef.quantization(op, 0) or Quantization()
    if not result.type.is_integer or len(fixed.scale) != 1:
        return None
    wanted = result.like(quant=fixed)
    if abs(result.scale - wanted.scale) <= tolerance * wanted.scale and result.zero_point == wanted.zero_point:
        return None
    return (
        f"{result} must have scale {wanted.scale:.9g} and zero point {wanted.zero_point}, "
        f"not {result.scale:.9g} and {result.zero_point}"
    )
