"""Turns what only recipes can say, chef-only ops and the NCHW layout, into builtin operators."""

from chef.model.graph import Operator
from chef.model.model import Model


def canonicalize(model: Model) -> None:
    """In place. Types and shapes must be inferred already, and new operators have no version yet."""
    for number, graph in enumerate(model.subgraphs):
        if operators := [operator for operator in graph.operators if _needs_lowering(operator)]:
            from chef.passes.canonical.lowering import lower

            lower(model, number, operators)


def _needs_lowering(operator: Operator) -> bool:
    # A builtin's code is in capitals.
    return operator.layout != "NHWC" or not operator.code.isupper()
