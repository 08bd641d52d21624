"""TFLM's limits for the recurrent ops."""

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.model.types import FLOAT32, INT8


@limit("UnidirectionalSequenceLSTM")
def lstm_operands(op: Op) -> None:
    """Needs all 24 operands listed and an input gate, and refuses peepholes, a projection and layer normalization.

    Misreads sparse weights as dense.
    """
    if len(op.operands) != 24:
        op.warn(f"TFLM needs 24 inputs, with null for absent ones, and it has {len(op.operands)}", "refused")
    if not op.chef.direction(op).is_plain:
        op.warn("TFLM needs an input gate, and refuses a peephole, a projection and layer normalization", "refused")
    if any(tensor.sparsity for tensor in op.inputs):
        op.warn("TFLM misreads its sparse weights as dense", "miscomputed")


@limit("UnidirectionalSequenceLSTM")
def float_lstm(op: Op) -> None:
    """Beside a float input, takes 8-bit weights for float32, and gives wrong values unless the activation is TANH."""
    form = op.input("input_to_cell_weights").type, op.options[fused_activation.OPTION]
    if op.input().type == FLOAT32 and form != (FLOAT32, "TANH"):
        op.warn("TFLM gives wrong values unless the weights are float and the activation is TANH", "miscomputed")


@limit("SVDF")
def svdf_bias_scale(op: Op) -> None:
    """Refuses an int32 bias whose scale is 1e-5 or more from s_state * s_weights_time."""
    if op.input().type == INT8 and (bias := op.optional("bias")):
        wanted = op.input("state").scale * op.input("weights_time").scale
        if not abs(bias.scale - wanted) < 1e-5:
            op.warn(f"TFLM refuses {bias} unless its scale is {wanted:.6g}, not {bias.scale:.6g}", "refused")
