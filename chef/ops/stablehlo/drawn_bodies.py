"""Draws the graphs on scalars that StableHLO's ops take, and says which data suits them."""

from collections.abc import Sequence

from chef.model import Tensor
from chef.model.types import BOOL, INT32, TensorType
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.roles import Domain

# StableHLO's op for each of REDUCERS, and TFLite's.
_OPS = {
    "ADD": ("StablehloAdd", "Add"),
    "MUL": ("StablehloMultiply", "Mul"),
    "MINIMUM": ("StablehloMinimum", "Minimum"),
    "MAXIMUM": ("StablehloMaximum", "Maximum"),
    "ALL": ("LogicalAnd", "LogicalAnd"),
    "ANY": ("LogicalOr", "LogicalOr"),
}


def _scalars(*kinds: TensorType) -> list[Operand]:
    """With values that differ, since the generator refuses a comparison on a tie."""
    return [Operand(type=kind, values=value, scaled=False) for value, kind in enumerate(kinds, 1)]


def _applied(draw: Draw, op: str, *operands: Tensor) -> Tensor:
    return draw.operator(op, Instance(operands, results=[Operand(type=operands[-1].type, scaled=False)]))[0]


def compared(draw: Draw, lhs: Tensor, direction: str, rhs: Tensor | Operand) -> Tensor:
    options = {"comparison_direction": f"STABLEHLO_COMPARISON_DIRECTION_{direction}"}
    return draw.operator("StablehloCompare", Instance([lhs, rhs], options))[0]


def drawn_reducer(draw: Draw, name: str | None, builtin: bool = False) -> int:
    """The number of a graph that applies one of REDUCERS to two scalars. Without a name, it gives the second."""
    with draw.graph(_scalars(draw.type, draw.type)) as body:
        body.outputs.append(_applied(draw, _OPS[name][builtin], *body.inputs) if name else body.inputs[1])
    return body.number


def drawn_argmax(draw: Draw) -> int:
    """Of two values with their int32 places, it gives the larger, or else the one with the lower place."""
    with draw.graph(_scalars(draw.type, INT32, draw.type, INT32)) as body:
        a, i, b, j = body.inputs
        is_first = _applied(draw, "StablehloAnd", compared(draw, a, "EQ", b), compared(draw, i, "LT", j))
        wins = _applied(draw, "StablehloOr", compared(draw, a, "GT", b), is_first)
        body.outputs.extend(_applied(draw, "StablehloSelect", wins, *pair) for pair in [(a, b), (i, j)])
    return body.number


def drawn_comparator(draw: Draw, kinds: Sequence[TensorType]) -> int:
    """It looks at the first of them alone."""
    with draw.graph(_scalars(*(kind for kind in kinds for _ in range(2)))) as body:
        body.outputs.append(compared(draw, body.inputs[0], draw.choice(("LT", "GT")), body.inputs[1]))
    return body.number


def safe_terms(draw: Draw, name: str | None, count: int) -> Domain | None:
    """Values of which so many can be added or multiplied, in any order, within the type."""
    if name not in ("ADD", "MUL") or draw.type == BOOL:
        return None
    if draw.type.is_float:
        draw.require(name == "ADD" or count <= 40)
        return None if name == "ADD" else Domain(-2, 2, nonzero=True) if count <= 8 else Domain(0.75, 1.25)
    lowest, highest = draw.type.range
    reach = min(100, highest // count if name == "ADD" else int(highest ** (1 / count) - 1e-6) or 1)
    draw.require(reach)
    return Domain(max(lowest, -reach), reach, nonzero=name == "MUL")
