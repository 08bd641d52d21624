"""Which stock runtime has each op. The tests of the other ops' families hold them against equivalent builtins."""

from functools import partial

from tests import oracle

_STABLEHLO_IN_LITERT = (
    "Add And Case Composite Gather Maximum Minimum Multiply Pad ReduceWindow RngBitGenerator Scatter ShiftLeft"
)
_CUSTOM_IN_LITERT = ("TFLite_Detection_PostProcess", "AudioSpectrogram", "Mfcc", "NumericVerify", "odml.")
_IN_XNNPACK = ("Convolution2DTransposeBias", "MaxPoolingWithArgmax2D", "MaxUnpooling2D", "aeq.")
_IN_TFLM = ("Signal", "CIRCULAR_BUFFER")

# By arithmetic: from a model and the inputs of some runs to their outputs.
RUNS = {"litert": oracle.litert_runs, "xnnpack": partial(oracle.litert_runs, resolver="AUTO"), "tflm": oracle.tflm_runs}


def arithmetic_having(op):
    """None if no wheel runs the op."""
    if op.code == "CUSTOM":
        having = {"litert": _CUSTOM_IN_LITERT, "xnnpack": _IN_XNNPACK, "tflm": _IN_TFLM}
        return next((arithmetic for arithmetic, names in having.items() if op.name.startswith(names)), None)
    if op.code.startswith("STABLEHLO_"):
        return "litert" if op.name.removeprefix("Stablehlo") in _STABLEHLO_IN_LITERT.split() else None
    return None if op.name == "Call" else "litert"
