"""What an op says to `precision`, which turns a float32 model into another form."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from chef.model import Tensor
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8, TensorType

# Each precision, with the type of the values that flow through the graph.
PRECISIONS = {
    "float32": FLOAT32,
    "float16": FLOAT16,
    "int8": INT8,
    "uint8": UINT8,
    "int16": INT16,
    "int8-weights": FLOAT32,
    "float16-weights": FLOAT32,
}
FLOATS = (FLOAT32, FLOAT16)
REAL_TYPES = (*FLOATS, INT8, UINT8, INT16)


class Encoding(NamedTuple):
    """How a kernel wants the real numbers of one tensor stored. What is left out follows from their range."""

    type: TensorType | None = None  # None: that of the precision
    symmetric: bool = False  # zero is in the middle of the type, as it always is in int16
    channel_axis: int | None = None  # of a constant with a scale for each channel
    reach: int | None = None  # the largest stored magnitude, if symmetric and less than the type allows
    powers: range | None = None  # the scale is 2 to one of these
    # Of a bias: its scale is the product of these numbers and of the scales of these tensors. The weights come last.
    factors: tuple[Tensor | float, ...] = ()
    finest: tuple[Tensor | float, ...] = ()  # of a constant: its scale is at least such a product


SYMMETRIC = Encoding(symmetric=True)

Encodings = dict[Tensor, Encoding]
# Each group has one scale and zero point. A member that holds no real numbers, such as a handle, only links groups.
Groups = list[Sequence[Hashable]]
