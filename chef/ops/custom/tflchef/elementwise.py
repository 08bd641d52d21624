"""TensorFlow's AddV2 and Erf."""

import numpy as np

from chef.model.types import COMPLEX64, FLOAT32, FLOAT64, Array
from chef.numerics.error_function import erf
from chef.ops.base import Node
from chef.ops.common.checks import INTEGERS
from chef.ops.common.elementwise import Adding, Elementwise
from chef.ops.custom.tflchef.base import TflchefCustom
from chef.ops.registry import register


@register
class AddV2(TflchefCustom, Adding):
    """input1 + input2, broadcast, as a TensorFlow op."""

    accepts = (FLOAT32, FLOAT64, *INTEGERS, COMPLEX64)
    builtin = "ADD"
    rounds_by = "terms"
    frequency = 0.2

    def plain(self, op: Node, a: Array, b: Array) -> Array:
        """result = input1 + input2. Integers wrap, and an infinity stays one.

        Upstream: TensorFlow's BinaryOp with functor::add.
        """
        return np.add(a, b)


@register
class Erf(TflchefCustom, Elementwise):
    """The error function, as a TensorFlow op."""

    accepts = (FLOAT32, FLOAT64)
    least_magnitude = 1.0
    frequency = 0.2

    def plain(self, op: Node, x: Array) -> Array:
        """result = 2 / sqrt(pi) * the integral of exp(-t^2) from 0 to the input.

        Upstream: TensorFlow's UnaryOp with functor::erf.
        """
        return erf(x)
