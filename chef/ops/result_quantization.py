"""Checks for ops whose `quantization` rule fixes the scale and zero point of their result."""

from chef.errors import Unsupported
from chef.model.tensor import Quantization
from chef.ops.node import Node


def require_fixed(op: Node, tolerance: float = 0) -> None:
    """Where LiteRT refuses other parameters. `tolerance` is a share of the scale."""
    if problem := _departure(op, tolerance):
        raise Unsupported(problem)


def warn_if_not_fixed(op: Node) -> None:
    """Where LiteRT never looks at them."""
    if op.output().is_quantized and (problem := _departure(op, 0.001)):
        op.warn(f"{problem}; as in LiteRT, the values are not rescaled")


def _departure(op: Node, tolerance: float) -> str | None:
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
