"""TensorFlow's AddV2 and Erf."""

import numpy as np

from chef.model.types import COMPLEX64, FLOAT32, FLOAT64
from chef.numerics.error_function import erf
from chef.ops.common.checks import INTEGERS
from chef.ops.common.elementwise import Adding, Elementwise
from chef.ops.custom.base import TflchefCustom
from chef.ops.registry import register


@register
class AddV2(TflchefCustom, Adding):
    """input1 + input2, broadcast, as a TensorFlow op."""

    function = np.add
    accepts = (FLOAT32, FLOAT64, *INTEGERS, COMPLEX64)
    builtin = "ADD"
    rounds_by = "terms"
    frequency = 0.2


@register
class Erf(TflchefCustom, Elementwise):
    """The error function, as a TensorFlow op."""

    function = staticmethod(erf)
    accepts = (FLOAT32, FLOAT64)
    least_magnitude = 1.0
    frequency = 0.2
