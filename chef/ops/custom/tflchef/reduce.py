"""TensorFlow's All."""

from typing import TYPE_CHECKING

from chef.formats.flatbuffer import flex
from chef.model.types import Array
from chef.ops.base import Node
from chef.ops.common.checks import INDEX
from chef.ops.custom.tflchef.base import TflchefCustom
from chef.ops.registry import register
from chef.ops.tflite.reduce import Logical

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


@register
class All(TflchefCustom, Logical):
    """TensorFlow's All: whether every element over the axes is true."""

    table = None
    operand_types = {"axis": INDEX}
    decided_by = False
    frequency = 0.1
    builtin, builtin_options = "REDUCE_ALL", {"keep_dims": "keep_dims"}
    defined_by = ("definition", "reduced")

    def reduced(self, op: Node, terms: Array) -> Array:
        """result = the and of the terms; true if there are none.

        Upstream: TensorFlow's ReductionOp with Eigen's AndReducer.
        """
        return super().reduced(op, terms)

    def tflchef_payload(self, operation: "Operation") -> bytes:
        return flex.encode({"Tidx": 2, "keep_dims": operation.all_options.keep_dims})
