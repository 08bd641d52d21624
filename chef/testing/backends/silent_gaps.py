"""The forms that a stock runtime has no working kernel for, and does not refuse. They are skipped without a run."""

from collections.abc import Mapping

from chef.errors import Unsupported
from chef.model import Model
from chef.model.types import BOOL, FLOAT16, FLOAT32, INT8, INT16, UINT8, TensorType
from chef.ops.registry import chef_of

# By the op and the types of its first operands, what the runtime would do.
Gaps = Mapping[tuple[str, ...], str]

_DETECTION = "TFLite_Detection_PostProcess"
_MUTE = "fail without a reason"
_MISREADS = "take the bytes for float32"

LITERT: Gaps = {
    ("FakeQuant", FLOAT16): _MISREADS,
    ("MatrixDiag", FLOAT16): _MISREADS,
    ("MatrixSetDiag", FLOAT16): _MISREADS,
    (_DETECTION, FLOAT16): _MUTE,
}
OPTIMIZED: Gaps = {**LITERT, **{(op, BOOL): _MUTE for op in ("Sum", "ReduceProd", "ReduceMax", "ReduceMin")}}
TFLM: Gaps = {
    **{("MirrorPad", kind): _MUTE for kind in TensorType if kind not in (FLOAT32, INT8)},
    (_DETECTION, FLOAT16): _MUTE,
    (_DETECTION, UINT8): _MUTE,
    ("Greater", INT16): "use multipliers that it sets only for int8",
    ("UnidirectionalSequenceLSTM", FLOAT32, INT8): _MISREADS,
    ("UnidirectionalSequenceLSTM", FLOAT32, UINT8): _MISREADS,
}


def refuse(model: Model, gaps: Gaps) -> None:
    for operator in model.operators():
        form = (chef_of(operator).name, *(tensor.type for tensor in operator.inputs if tensor))
        for gap, outcome in gaps.items():
            if gap == form[: len(gap)]:
                kinds = " with ".join(map(str, gap[1:]))
                raise Unsupported(f"its {gap[0]} has no working kernel for {kinds}, and would {outcome}")
