"""The builtins that broadcast two operands, for the limits that they share."""

from chef.arithmetics.view import Op

COMPARISONS = ("Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual")
BROADCASTING = (
    *("Add", "Sub", "Mul", "Div", "SquaredDifference", "Maximum", "Minimum", "FloorDiv", "FloorMod", "Pow"),
    *("BitwiseXor", "RightShift", "PRelu", "LogicalAnd", "LogicalOr", *COMPARISONS),
)


def broadcast_rank(op: Op) -> int:
    """0 if the operands have one shape."""
    shapes = {x.shape for x in op.inputs}
    return max(map(len, shapes)) if len(shapes) > 1 else 0
