"""The op that TFLite's quantization debugger puts after each quantized layer."""

from collections.abc import Sequence

import numpy as np

from chef.errors import Invalid, shortened
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8, Array, Shape
from chef.numerics import affine
from chef.ops.base import Node, OpChef
from chef.ops.common.drawn_values import drawn_quantization, multiples
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.registry import register

_LEAST_TOLERANCE = 0.1


@register
class NumericVerify(OpChef):
    """How far quantized values are from the floats that they stand for. It may stop the run if that is too far."""

    code = "CUSTOM"
    operands = ("input", "reference")
    accepts = (INT8, UINT8, INT16, FLOAT16)
    operand_types = {"reference": (FLOAT32,)}
    result_type = FLOAT32
    retypes_result = True
    side_effects = True  # nothing reads its result
    drawn_precisions = ("int8", "uint8", "int16", "float16")
    frequency = 0.1

    def definition(self, op: Node, stored: Array, reference: Array) -> Array:
        """result = f((input - z_input) * s_input) - reference, element by element, with the first term as Dequantize
        gives it.

        With `log_if_failed` and a `tolerance` of at least 0.1, it is an error if |result| > f(tolerance * s_input)
        anywhere. There s_input counts as 0 for float16, and for a scale for each channel.

        Upstream: numeric_verify::Eval.
        """
        errors = np.asarray(_real(op, stored) - reference.reshape(stored.shape))
        tolerance = np.float32(op.options.get("tolerance", 0))
        allowed = tolerance * np.float32(op.input().scale)
        is_strict = op.options.get("log_if_failed") and tolerance >= np.float32(_LEAST_TOLERANCE)
        if is_strict and (beyond := errors[np.abs(errors) > allowed]).size:
            problem = f"is off its reference by {beyond[0]:g}, and the tolerance of {tolerance:g} steps is {allowed:g}"
            raise Invalid(f"{op.input()} {problem}", option="tolerance")
        return errors

    def check(self, op: Node) -> None:
        super().check(op)
        for name, wanted in ("tolerance", "a number"), ("log_if_failed", "true or false"):
            if not isinstance(value := op.options.get(name, 0), int | float):
                raise Invalid(f"its {name} must be {wanted}, not {shortened(repr(value))}", option=name)

    def shapes(self, op: Node) -> Shape:
        x, reference = op.inputs
        if x.size != reference.size:
            raise Invalid(f"{x} and {reference} must have the same number of elements", operand="reference")
        return x.shape

    def magnitudes(self, op: Node, operands: Sequence[Array], result: Array) -> Array:
        return np.abs(_real(op, operands[0])) + np.abs(operands[1]).reshape(result.shape)

    def draw(self, draw: Draw) -> Instance:
        shape, is_strict = draw.input_shape(), draw.option("log_if_failed", [False, True])
        options = {"tolerance": draw.option("tolerance", [5.0, 0.0625]), "log_if_failed": is_strict}
        if not is_strict or options["tolerance"] < _LEAST_TOLERANCE:
            return Instance([Operand(shape, constant=False), Operand(shape, FLOAT32)], options)
        draw.require(draw.is_quantized and draw.flowing is None)
        quant, stored = drawn_quantization(draw, draw.type, 4), draw.array(shape, *draw.type.range)
        near = (stored - quant.zero_point[0] + multiples(draw, shape, 0.25, 16)) * quant.scale[0]
        x = Operand(shape, draw.type, values=stored, quant=quant, constant=False)
        return Instance([x, Operand(shape, FLOAT32, values=near)], options)


def _real(op: Node, stored: Array) -> Array:
    x = op.input()
    return (affine.to_real(stored, x) if x.is_quantized else stored * (x.type == FLOAT16)).astype(np.float32)
