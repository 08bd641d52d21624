"""TensorFlow Lite Micro, as its Python wheel is built for x86-64. CMSIS-NN gives the same integers."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np

from chef.arithmetics.base import Arithmetic
from chef.arithmetics.common.gaps import DETECTION, MISREADS, MUTE
from chef.arithmetics.declarations import rounding
from chef.arithmetics.tflm import elementwise, movement, recurrent, reductions, signal, weighted
from chef.arithmetics.view import Op
from chef.model.types import FLOAT16, FLOAT32, INT8, INT16, UINT8, Array, TensorType
from chef.numerics.requantize import Requantizer, wide


class TFLM(Arithmetic):
    """TensorFlow Lite Micro, and CMSIS-NN."""

    name = "tflm"
    runtime = "TFLM"
    modules: Sequence[ModuleType] = (weighted, elementwise, reductions, movement, recurrent, signal)
    gaps = {
        **{("MirrorPad", kind): MUTE for kind in TensorType if kind not in (FLOAT32, INT8)},
        (DETECTION, FLOAT16): MUTE,
        (DETECTION, UINT8): MUTE,
        ("Greater", INT16): "use multipliers that it sets only for int8",
        ("UnidirectionalSequenceLSTM", FLOAT32, INT8): MISREADS,
        ("UnidirectionalSequenceLSTM", FLOAT32, UINT8): MISREADS,
    }

    @rounding("TransposeConv")
    def requantizer(self, op: Op, usual: Requantizer) -> Requantizer:
        """In 16x8 it sums in int64, whatever its bias."""
        if op.chef.name == "TransposeConv" and op.input("input").type == INT16:
            return usual._replace(accumulator_bits=64, rounding=wide)
        if op.chef.name == "BatchMatMul":  # as its limit says
            return usual._replace(multipliers=op.input("lhs").scale * op.input("rhs").scales[:1] / op.output().scale)
        return usual

    @rounding("HardSwish")
    def hard_swish_type(self) -> type[np.floating[Any]]:
        """The multipliers are worked out in float64."""
        return np.float64

    @rounding("Softmax")
    def softmax_table_type(self) -> type[np.floating[Any]]:
        """The tables of the int16 form are worked out in float32."""
        return np.float32

    @rounding("SVDF", "UnidirectionalSequenceLSTM")
    def clamp_activation(self, op: Op, values: Array, low: np.float32, high: np.float32) -> Array:
        """A fused activation with an upper bound gives NaN that bound."""
        return np.fmax(values, low) if high == np.inf else np.maximum(np.fmin(values, high), low)

    @rounding("UnidirectionalSequenceLSTM")
    def tabulates_lstm(self, op: Op) -> bool:
        """The plain int8 form is computed as the int16 one is: by tables, and without reading its intermediates."""
        return True


ARITHMETIC = TFLM()
