"""TensorFlow's matrix products."""

from typing import TYPE_CHECKING

from chef.formats.flatbuffer import flex
from chef.model.types import FLOAT32, FLOAT64, INT32, INT64, Shape, TensorType
from chef.ops.base import Node
from chef.ops.common.checks import require_rank, same_type
from chef.ops.custom.tflchef.base import TflchefCustom
from chef.ops.registry import register
from chef.ops.tflite.matmul import MatrixProduct

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


class TensorFlowProduct(TflchefCustom, MatrixProduct):
    accepts = (FLOAT32, FLOAT64, INT32, INT64)
    field: str  # of a tflchef operation
    builtin = "BATCH_MATMUL"
    frequency = 0.2

    def types(self, op: Node) -> TensorType:
        return same_type(*op.inputs)

    def tflchef_payload(self, operation: "Operation") -> bytes:
        options = getattr(operation, self.field)
        return flex.encode({**{name: getattr(options, name) for name in self.transposes}, "T": 0})


@register
class BatchMatMulV2(TensorFlowProduct):
    """TensorFlow's product of batches of matrices, as a custom op."""

    field = "batch_matmul_options"
    builtin_options = {"adj_x": "adj_x", "adj_y": "adj_y"}


@register
class MatMul(TensorFlowProduct):
    """TensorFlow's product of two matrices, as a custom op."""

    field = "matmul_options"
    transposes = ("transpose_a", "transpose_b")
    most_drawn_rank = 2
    builtin_options = {"adj_x": "transpose_a", "adj_y": "transpose_b"}

    def matrix_shape(self, op: Node, position: int) -> Shape:
        require_rank(op, position, 2)
        return super().matrix_shape(op, position)
