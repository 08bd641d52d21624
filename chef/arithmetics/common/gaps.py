"""The forms that a runtime has no working kernel for, and does not refuse. Its backend skips them without a run."""

from collections.abc import Mapping

# By the op and the types of its first operands, what the runtime would do.
Gaps = Mapping[tuple[str, ...], str]

DETECTION = "TFLite_Detection_PostProcess"
MUTE = "fail without a reason"
MISREADS = "take the bytes for float32"
