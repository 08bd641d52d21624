"""What recurrent ops share to draw and shrink themselves. Drawn layers are stable: rounding errors fade in time."""

import math
from collections.abc import Sequence
from typing import Any

from chef.arithmetics.common import fused_activation
from chef.model import Buffer, Tensor
from chef.model.types import INT8, UINT8, Shape
from chef.ops.drawing import Draw, Operand
from chef.ops.roles import Domain

MOST_UNITS = 129
MOST_STEPS = 33
_INPUTS = (Domain(-1, 1), Domain(-3, 3), Domain(0, 2), Domain(-4, 1))


def is_hybrid(draw: Draw) -> bool:
    return draw.precision == "int8-weights"


def drawn_input(draw: Draw, shape: Shape) -> Operand:
    """Larger values would saturate the gates."""
    return Operand(shape, domain=Domain(-8, 8) if draw.flowing else draw.choice(_INPUTS))


def feedback(shape: Shape) -> Operand:
    """Weights on a state, which do not amplify it."""
    reach = round(1 / math.sqrt(shape[1] if len(shape) > 1 else 2), 2)
    return Operand(shape, domain=Domain(-reach, reach))


def drawn_storage(draw: Draw, operands: Sequence[Operand | None]) -> Sequence[Operand | None]:
    """Early converters declared the signed bytes of hybrid weights as uint8."""
    if not (is_hybrid(draw) and draw.chance(0.1)):
        return operands
    return [operands[0], *(operand and operand._replace(edit=_declare_unsigned) for operand in operands[1:])]


def _declare_unsigned(tensor: Tensor) -> None:
    if tensor.type == INT8 and tensor.buffer:
        tensor.type, tensor.buffer = UINT8, Buffer(tensor.buffer.data)


def drawn_float_options(draw: Draw, *activations: str) -> dict[str, Any]:
    """The first activation is the usual one."""
    name, asymmetric = fused_activation.OPTION, "asymmetric_quantize_inputs"
    options: dict[str, Any] = {name: draw.option(name, activations, (6, 2, 1, 1, 1, 0.5))}
    return options | {asymmetric: is_hybrid(draw) and draw.option(asymmetric, (False, True))}


def any_activation(draw: Draw) -> list[str]:
    """With 8-bit or 16-bit operands, rounding would decide the sign of too many sums."""
    return ["TANH", "RELU", "NONE", "RELU6", "RELU_N1_TO_1", *["SIGN_BIT"] * (draw.precision == "float32")]


def smaller_sizes(size: int) -> list[int]:
    """To try in a `shrink`, the boldest first."""
    return sorted(less for less in {1, size // 2, size - 1} if 0 < less < size)
