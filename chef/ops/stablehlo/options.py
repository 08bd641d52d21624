"""Reads the options that StableHLO's ops have in common."""

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model.types import BOOL
from chef.ops.base import Node
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.roles import Domain

REDUCERS: dict[str, np.ufunc] = {
    "ADD": np.add,
    "MUL": np.multiply,
    "MINIMUM": np.minimum,
    "MAXIMUM": np.maximum,
    "ALL": np.logical_and,
    "ANY": np.logical_or,
}
_SYNONYMS = {"MULTIPLY": "MUL", "AND": "ALL", "OR": "ANY"}
# StableHLO's op for each, and TFLite's.
_OPS = {
    "ADD": ("StablehloAdd", "Add"),
    "MUL": ("StablehloMultiply", "Mul"),
    "MINIMUM": ("StablehloMinimum", "Minimum"),
    "MAXIMUM": ("StablehloMaximum", "Maximum"),
    "ALL": ("LogicalAnd", "LogicalAnd"),
    "ANY": ("LogicalOr", "LogicalOr"),
}


def sized_list(op: Node, option: str, length: int, least: int | None = None, default: int | None = None) -> list[int]:
    """An option that is a list of `length` numbers; if it is empty and has a default, that many of those."""
    values = list(op.options[option])
    if not values and default is not None:
        return [default] * length
    if len(values) != length:
        raise Invalid(f"{option} is {values}, and {op.input()} needs {length} values there", option=option)
    if least is not None and min(values, default=least) < least:
        raise Invalid(f"{option} is {values}, and its values must be {least} or more", option=option)
    return values


def dimension_list(op: Node, option: str, rank: int) -> list[int]:
    """An option that names dimensions, each at most once."""
    values = list(op.options[option])
    if len(set(values)) != len(values) or not all(0 <= value < rank for value in values):
        raise Invalid(f"{option} is {values}, and must name distinct dimensions below {rank}", option=option)
    return values


def reducer(op: Node, option: str) -> np.ufunc:
    """The function of the graph that an option names. As in LiteRT, the code of its only operator decides."""
    graph = op.subgraph(op.options[option])
    codes = [operator.code.removeprefix("STABLEHLO_").removeprefix("LOGICAL_") for operator in graph.operators]
    if len(codes) != 1 or (name := _SYNONYMS.get(codes[0], codes[0])) not in REDUCERS:
        what = "one operator that adds, multiplies, or takes the maximum, minimum, and, or or"
        raise Unsupported(f'graph "{graph.name}" must be {what}', option=option)
    return REDUCERS[name]


def drawn_reducer(draw: Draw, name: str | None, builtin: bool = False) -> int:
    """The number of a graph that applies one of REDUCERS to two scalars. Without a name, it gives the second."""
    one = Operand(type=draw.type, values=1, scaled=False)
    with draw.graph([one, one]) as body:
        instance = Instance(body.inputs, results=[Operand(type=draw.type, scaled=False)])
        body.outputs.extend(draw.operator(_OPS[name][builtin], instance) if name else body.inputs[1:])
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
