"""LiteRT's limits for the recurrent ops."""

from chef.arithmetics.common import fused_activation
from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op
from chef.model.types import FLOAT32, INT8, INT16

_RNNS = ("RNN", "UnidirectionalSequenceRNN", "BidirectionalSequenceRNN")
_ONE_WAY_LSTMS = ("LSTM", "UnidirectionalSequenceLSTM")
_LSTMS = (*_ONE_WAY_LSTMS, "BidirectionalSequenceLSTM")


@limit(*_LSTMS, "BidirectionalSequenceRNN")
def operand_count(op: Op) -> None:
    """Needs all operands listed, with null for absent ones. An LSTM of one direction may end before the last four."""
    counts = (20, 24) if op.chef.name in _ONE_WAY_LSTMS else (len(op.chef.roles),)
    if len(op.operands) not in counts:
        wanted = " or ".join(map(str, counts))
        op.warn(f"LiteRT needs {wanted} inputs, with null for absent ones, and it has {len(op.operands)}", "refused")


@limit(*_RNNS, *_LSTMS, needs_shapes=True)
def empty_weights(op: Op) -> None:
    """Crashes or gives wrong values if weights are empty."""
    _warn_of_empty(op, "weights")


@limit("SVDF", needs_shapes=True)
def empty_state(op: Op) -> None:
    """Crashes or gives wrong values if the state is empty."""
    _warn_of_empty(op, "state")


def _warn_of_empty(op: Op, kind: str) -> None:
    for role, tensor in zip(op.chef.roles, op.operands):
        if tensor and role.kind == kind and not tensor.size:
            op.warn(f"LiteRT crashes or gives wrong values on the empty {tensor}", "refused")
            return


@limit("BidirectionalSequenceRNN", needs_shapes=True)
def rnn_strides(op: Op) -> None:
    """With time_major or 8-bit weights, misreads an aux_input whose depth is not the input's.

    With both, symmetric inputs and merge_outputs, crashes on several batches.
    """
    x, is_hybrid = op.input(), op.input("fw_weights").type != FLOAT32
    aux = op.optional("fw_aux_weights") and op.input("aux_input")
    if aux and aux.shape != x.shape and (is_hybrid or op.options["time_major"]):
        op.warn(f"LiteRT steps through {aux} by the depth of {x}, and so misreads it", "miscomputed")
    symmetric = not op.options["asymmetric_quantize_inputs"]
    if op.chef.repeats(op) and symmetric and op.options["merge_outputs"] and x.shape[1] > 1:
        op.warn("LiteRT crashes on several time-major batches with merge_outputs and symmetric inputs", "refused")


@limit(*_LSTMS)
def sparse_weights(op: Op) -> None:
    """Misreads sparse weights as dense, but in the sparse hybrid form of LSTM. That crashes without a projection."""
    if op.input().type != FLOAT32 or not any(tensor.sparsity for tensor in op.inputs):
        return
    if op.chef.name != "LSTM" or op.chef.form(op.chef.direction(op)) is not op.chef.in_sparse_hybrid:
        op.warn("LiteRT misreads its sparse weights as dense", "miscomputed")
    elif not op.optional("projection_weights"):
        op.warn("LiteRT crashes on sparse weights without projection_weights", "refused")


@limit("UnidirectionalSequenceLSTM")
def int16_input(op: Op) -> None:
    """Has no int16 form."""
    if op.input().type == INT16:
        op.warn("LiteRT has no kernel for an int16 input; chef computes it as TFLM does", "refused")


@limit(*_ONE_WAY_LSTMS)
def absent_intermediates(op: Op) -> None:
    """Refuses the int8 form without intermediates. chef then gives m the scale and zero point of h."""
    if op.input().type == INT8 and not op.operator.intermediates:
        problem = f"LiteRT needs {' or '.join(map(str, op.chef.intermediate_counts))} intermediates, and it has 0"
        op.warn(f"{problem}; chef gives the hidden state the quantization of output_state", "refused")


@limit(*_ONE_WAY_LSTMS, needs_shapes=True)
def short_peepholes(op: Op) -> None:
    """In int8 with five intermediates, reads past the end of the peepholes if there are more outputs than cells."""
    lstm = op.chef.direction(op)
    if op.optional("cell_to_forget_weights") and op.chef.form(lstm) is op.chef.in_int8 and lstm.outputs > lstm.cells:
        op.warn("with more outputs than cells, LiteRT reads past the end of the peepholes", "miscomputed")


@limit("BidirectionalSequenceLSTM", needs_shapes=True)
def lstm_directions(op: Op) -> None:
    """Refuses directions with different numbers of cells or of outputs.

    With merge_outputs and several batches, writes past the end of the states, unless time_major.
    """
    forward, backward = (op.chef.direction(op, prefix) for prefix in op.chef.directions)
    if (forward.cells, forward.outputs) != (backward.cells, backward.outputs):
        op.warn("LiteRT needs the same numbers of cells and of outputs in both directions", "refused")
    if op.options["merge_outputs"] and not op.options["time_major"] and op.input().shape[0] > 1:
        op.warn("LiteRT writes past the end of the states of merged batches, unless time_major", "refused")


@limit("SVDF")
def integer_svdf(op: Op) -> None:
    """Misreads an int8 state and weights_time. Refuses the integer form unless its fused activation is RELU."""
    if op.input().type != INT8:
        return
    if op.input("state").type == INT8:
        op.warn("LiteRT misreads an int8 state and weights_time; chef computes as TFLM does", "miscomputed")
    elif (activation := op.options[fused_activation.OPTION]) != "RELU":
        op.warn(f"LiteRT refuses the int8 form with {activation}: it needs RELU, and applies none", "refused")
