"""The graphs that LiteRT's StableHLO kernels take. They run none, and only look at the code of its operator."""

from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op


@limit("StablehloReduceWindow")
def window_body(op: Op) -> None:
    """Refuses a body that is not one sum, product, maximum, minimum, and or or."""
    if not op.chef.function(op):
        what = "one operator that adds, multiplies, or takes the maximum, minimum, and, or or"
        op.warn(f"LiteRT refuses its body, which must be {what}", "refused")


@limit("StablehloScatter")
def update_computation(op: Op) -> None:
    """Refuses a graph with operators that is not one sum, product, maximum or minimum."""
    if op.chef.runs_graph(op):
        what = "one operator that adds, multiplies, or takes the maximum or minimum"
        op.warn(f"LiteRT refuses its update computation, which must be empty or {what}", "refused")
