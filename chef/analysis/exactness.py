"""Whether an arithmetic gives its runtime's very integers for a model."""

from contextlib import suppress

from chef.analysis.rules import bind, infer
from chef.arithmetics.registry import REFERENCES, arithmetic_named
from chef.errors import ChefError
from chef.model import Model
from chef.ops.base import NotKnown


def is_exact(model: Model, arithmetic: str) -> bool:
    """False if preparing the model, with the shapes that it declares, gives a warning of the kind "inexact"."""
    for operator in () if arithmetic in REFERENCES else model.operators():
        op = bind(operator, model)
        op.arithmetic = arithmetic_named(arithmetic)
        if op.chef.has_rules:
            with suppress(ChefError, NotKnown):
                infer(op)
        if "inexact" in op.warnings.values():
            return False
    return True
