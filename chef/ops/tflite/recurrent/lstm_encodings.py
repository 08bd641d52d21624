"""How `precision` stores the tensors of an integer LSTM."""

from chef.errors import Unsupported
from chef.model.types import INT8, INT16, INT32, INT64, TensorType
from chef.ops.encodings import SYMMETRIC, Encoding, Encodings
from chef.ops.tflite.recurrent.lstm_8x8_16 import TANH_POWERS
from chef.ops.tflite.recurrent.lstm_operands import BIAS, GATES, INPUT, LAYER_NORM, PEEPHOLE, LstmOperands

WEIGHTS = Encoding(INT8, symmetric=True)
_NORMALIZED_SCALE = 2.0**-10


def integer(lstm: LstmOperands, kind: TensorType) -> Encodings:
    op, bias_type = lstm.op, INT64 if kind == INT16 else INT32
    inner = [*filter(None, op.operator.intermediates)]
    if len(inner) != len(GATES) + 1:
        raise Unsupported(f"precision makes the form with 5 intermediates, and it has {len(inner)}")
    *sums, hidden = inner
    found = {op.input(role): WEIGHTS for role in lstm.matrix_roles()}
    found |= dict.fromkeys([*sums, *map(op.input, lstm.roles(PEEPHOLE, LAYER_NORM))], Encoding(INT16))
    found[lstm.tensor("cell_state")] = Encoding(INT16, powers=TANH_POWERS)
    for gate in lstm.gates:
        # With layer normalization, the bias is added after it.
        source, form = (_NORMALIZED_SCALE, LAYER_NORM) if lstm.roles(LAYER_NORM) else (op.input(), INPUT)
        found[lstm.tensor(BIAS.format(gate))] = Encoding(bias_type, factors=(source, lstm.tensor(form.format(gate))))
    if lstm.has("projection_weights"):
        found[hidden] = SYMMETRIC  # the kernel takes its zero point with the opposite sign
        if op.options["proj_clip"]:  # which bounds the stored values
            found[op.output()] = SYMMETRIC
        if lstm.has("projection_bias"):
            factors = (hidden, lstm.tensor("projection_weights"))
            found[lstm.tensor("projection_bias")] = Encoding(bias_type, factors=factors)
    return found
