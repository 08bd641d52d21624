"""LiteRT's limits for the StableHLO functions of two numbers that it runs."""

from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.model.types import BFLOAT16


@limit("StablehloAdd", "StablehloMultiply", "StablehloMaximum", "StablehloMinimum")
def bfloat16(op: Op) -> None:
    """Has no kernel for bfloat16."""
    if op.input().type == BFLOAT16:
        op.warn(f"LiteRT has no kernel for {op.input()}", "refused")
