"""TFLM's own kernels and limits for reductions, pools, searches and their kin."""

from chef.arithmetics.common.fixed_scales import departure
from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.errors import Unsupported
from chef.model.types import INT8, INT16


@limit("AveragePool2D", "MaxPool2D")
def pooled_scale(op: Op) -> None:
    """Refuses an int8 or int16 result whose zero point is not the input's, or whose scale is more than 1e-6 off."""
    x, result = op.input(), op.output()
    differs = abs(x.scale - result.scale) > 1e-6 or x.zero_point != result.zero_point
    if differs and x.type in (INT8, INT16) and result.is_quantized:
        op.warn(f"TFLM refuses {result}, whose scale or zero point is not that of {x}", "refused")


@limit("Softmax")
def share_scale(op: Op) -> None:
    """Refuses an int8 result whose scale is not exactly 1/256. An int16 result of int8 needs the zero point -32768,
    and a scale within 0.1% of 2^-16.
    """
    result = op.output()
    if (
        op.input().type == INT8
        and result.is_quantized
        and (problem := departure(op, 0 if result.type == INT8 else 0.001))
    ):
        op.warn(f"TFLM refuses it: {problem}", "refused")


@limit("L2Normalize", needs_shapes=True)
def normalized_rank(op: Op) -> None:
    """Refuses a rank above 4."""
    if op.input().rank > 4:
        op.warn(f"TFLM takes up to 4 axes, and refuses {op.input()}", "refused")


@limit("Custom/TFLite_Detection_PostProcess")
def several_classes(op: Op) -> None:
    """Without `use_regular_nms`, writes past its results if a detection has several classes."""
    settings = op.chef.settings(op)
    if not settings.use_regular_nms and min(settings.max_classes_per_detection, settings.num_classes) > 1:
        raise Unsupported("TFLM writes past its results when a detection has several classes")
