"""Reads the options that StableHLO's ops have in common."""

import numpy as np

from chef.errors import Invalid
from chef.ops.base import Node

REDUCERS: dict[str, np.ufunc] = {
    "ADD": np.add,
    "MUL": np.multiply,
    "MINIMUM": np.minimum,
    "MAXIMUM": np.maximum,
    "ALL": np.logical_and,
    "ANY": np.logical_or,
}
_SYNONYMS = {"MULTIPLY": "MUL", "AND": "ALL", "OR": "ANY"}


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


def reducer(op: Node, option: str) -> np.ufunc | None:
    """The function of a graph that is one operator of REDUCERS. As in LiteRT, that operator's code alone decides."""
    operators = op.subgraph(op.options[option]).operators
    codes = [operator.code.removeprefix("STABLEHLO_").removeprefix("LOGICAL_") for operator in operators]
    return REDUCERS.get(_SYNONYMS.get(codes[0], codes[0])) if len(codes) == 1 else None
