"""Batch normalization with the statistics that training left."""

import math

import numpy as np

from chef.errors import Invalid
from chef.model.types import Shape
from chef.ops.base import Node
from chef.ops.common.checks import require_least_rank, require_shape
from chef.ops.common.editing import Editor
from chef.ops.recipe_only.base import RecipeOnly
from chef.ops.registry import register
from chef.ops.roles import weights


@register
class BatchNorm(RecipeOnly):
    """(input - mean) / sqrt(variance + epsilon) * scale + offset, by channel. Built as Mul and Add."""

    operands = ("input", weights("scale"), weights("offset"), weights("mean"), weights("variance"))
    defaults = {"epsilon": 0.001}
    images = ("input",)

    def check(self, op: Node) -> None:
        super().check(op)
        if type(epsilon := op.options["epsilon"]) not in (int, float) or not 0 <= epsilon < math.inf:
            raise Invalid(f"epsilon must be a number that is not negative, not {epsilon!r}", option="epsilon")

    def shapes(self, op: Node) -> Shape:
        shape = require_least_rank(op, "input", 1)
        for position in range(1, 5):
            require_shape(op, position, shape[-1:])
            if not op.input(position).is_constant:
                raise Invalid(f"{op.input(position)} must be a constant", operand=position)
        if not (op.value("variance").astype(float) + op.options["epsilon"] > 0).all():
            raise Invalid(f"{op.input('variance')} plus epsilon must be positive", operand="variance")
        return shape

    def lower(self, op: Node, graph: Editor) -> None:
        x, result = op.input(), op.output()
        scale, offset, mean, variance = (op.value(position).astype(np.float64) for position in range(1, 5))
        factor = scale / np.sqrt(variance + op.options["epsilon"])
        scaled = graph.tensor(result, "scaled")
        graph.insert("MUL", [x, graph.constant(f"{result.name}.factor", factor, x.type)], scaled)
        addend = graph.constant(f"{result.name}.addend", offset - mean * factor, x.type)
        graph.replace(op.operator, "ADD", [scaled, addend])
