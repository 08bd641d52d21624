"""The LSTM ops of the full kernel. Their cells are in the modules beside this one."""

from collections.abc import Iterable
from typing import Any

from chef.arithmetics.common import fused_activation
from chef.arithmetics.view import Parameters
from chef.errors import Invalid, Unsupported
from chef.model import Quantization
from chef.model.types import FLOAT32, INT8, INT16, INT32, INT64, TensorType
from chef.numerics.multiplier import power_of_two
from chef.ops.base import Kernel, Node
from chef.ops.drawing import Draw, Instance, Operand
from chef.ops.encodings import SYMMETRIC, Encoding, Encodings, Groups
from chef.ops.registry import register
from chef.ops.shrinking import Change
from chef.ops.tflite.recurrent.direction import Values
from chef.ops.tflite.recurrent.drawn import drawn_float_options
from chef.ops.tflite.recurrent.layer import Bidirectional, Layer, Sizes, has_int8_weights, hybrid_version
from chef.ops.tflite.recurrent.lstm_cell import LstmCell
from chef.ops.tflite.recurrent.lstm_float import FloatCell, SparseHybridCell
from chef.ops.tflite.recurrent.lstm_int8 import TANH_POWERS, Cell8x8To16
from chef.ops.tflite.recurrent.lstm_integer import cell_scale_power, check_overflow
from chef.ops.tflite.recurrent.lstm_narrow import Cell8x8To8, check_8x8_8
from chef.ops.tflite.recurrent.lstm_operands import (
    AUX,
    BIAS,
    GATES,
    INPUT,
    LAYER_NORM,
    PEEPHOLE,
    RECURRENT,
    STATES,
    LstmOperands,
    drawn_direction,
    learned_roles,
    optional_gate_roles,
    state_roles,
)
from chef.ops.tflite.recurrent.lstm_tflm import TflmCell

_WEIGHTS = Encoding(INT8, symmetric=True)
_NORMALIZED_SCALE = 2.0**-10


class LstmLayer(Layer):
    operands = ("input", *learned_roles(), *state_roles(), *optional_gate_roles(LAYER_NORM))
    states = STATES
    aux_weights = AUX.format("forget")
    intermediate_counts: tuple[int, ...] = (5,)  # of the int8 forms
    hybrid = True
    frequency = 0.7
    intermediates = (*(f"{gate}_gate_sums" for gate in GATES), "hidden")
    in_floats, in_sparse_hybrid = FloatCell, SparseHybridCell
    in_int8, in_narrow_int8, by_tables = Cell8x8To16, Cell8x8To8, TflmCell

    def check(self, op: Node) -> None:
        super().check(op)
        for option in "cell_clip", "proj_clip":
            if not op.options[option] >= 0:
                raise Invalid(f"{option} is {op.options[option]:g}; it must be positive, or 0 for none", option=option)
        for prefix in self.directions:
            lstm = LstmOperands(op, prefix)
            lstm.check_presence()
            lstm.check_types()
            if op.input().type == FLOAT32:
                self._check_float(lstm)
            else:
                self._check_integer(lstm)

    def _check_float(self, lstm: LstmOperands) -> None:
        op = lstm.op
        if op.options[fused_activation.OPTION] == "NONE":
            # Each further term of a float sum moves it to another buffer, which only an activation would copy back.
            diagonal = lstm.tensor(RECURRENT.format("cell")).rank == 1
            if (diagonal or lstm.roles(AUX)) and lstm.tensor(INPUT.format("cell")).type == FLOAT32:
                message = "with diagonal or aux_input weights, the float form needs an activation"
                raise Unsupported(message, option=fused_activation.OPTION)
            op.warn("without an activation, the stock kernel makes the output from the cell gate, not the cell state")
        if self.form(lstm) is SparseHybridCell:
            if op.options["asymmetric_quantize_inputs"]:
                raise Unsupported("sparse weights take only symmetric inputs", option="asymmetric_quantize_inputs")
            if any(op.input(role).sparsity for role in lstm.roles(RECURRENT)):
                op.warn("sparse recurrent weights give the state the scale of the input, as in the stock kernel")

    def _check_integer(self, lstm: LstmOperands) -> None:
        op, form, power = lstm.op, self.form(lstm), cell_scale_power(lstm)
        if (activation := op.options[fused_activation.OPTION]) != "TANH":
            op.warn(f"the integer forms always apply TANH, and its activation is {activation}")
        if power_of_two((cell_state := lstm.tensor("cell_state")).scale) is None:
            problem = f"the scale {cell_state.scale:g} of {cell_state} is no power of two"
            if form is not TflmCell:
                raise Unsupported(problem, operand="cell_state")
            op.warn(f"{problem}; as in the stock kernel, its tanh takes it for 2**{power}")
        check_overflow(lstm, reads_intermediates=form is not TflmCell)
        if form is TflmCell:
            if not lstm.is_plain:
                raise Unsupported("the int16 form needs an input gate, and no peephole, projection or layer norm")
            return
        given = len(op.operator.intermediates)
        if given not in self.intermediate_counts and (given or lstm.is_normalized or lstm.has("projection_weights")):
            wanted = " or ".join(map(str, self.intermediate_counts))
            raise Unsupported(f"the int8 form needs {wanted} intermediates, and it has {given}")
        if form is Cell8x8To8:
            check_8x8_8(lstm)
        elif power not in TANH_POWERS:
            problem = f"the stock kernel has no tanh for a cell_state scale of 2**{power}, only for 2**-15 to 2**-9"
            if "input" not in lstm.gates or (self.input_rank == 2 and power > TANH_POWERS[-1]):
                raise Unsupported(problem, operand="cell_state")
            op.warn(f"{problem}; the output is made from the input gate and not the cell state, as there")

    def width(self, op: Node, prefix: str, batch: int, depth: int) -> int:
        lstm = LstmOperands(op, prefix)
        lstm.check_shapes(batch, depth)
        if self.form(lstm) is Cell8x8To16 and lstm.roles(PEEPHOLE) and lstm.outputs < lstm.cells:
            op.warn(f"the peepholes of a batch cover {lstm.outputs} of its {lstm.cells} cells, as in the stock kernel")
        return lstm.outputs

    def quantization(self, op: Node, position: int) -> Quantization | None:
        """The output is a copy of the output state."""
        return None if op.input().type.is_float else op.input(self.directions[position] + "output_state").quant

    def direction(self, op: Node, prefix: str = "") -> LstmOperands:
        return LstmOperands(op, prefix)

    def form(self, lstm: LstmOperands) -> type[LstmCell]:
        return self.in_floats if lstm.op.input().type == FLOAT32 else self.in_int8

    def cell(self, op: Node, prefix: str, values: Values) -> LstmCell:
        """A step on the input x of one batch, where h is output_state and also the result, and c is cell_state. Each
        gate has a matrix W for the input, a matrix R for h, a bias b, and perhaps a peephole P and layer norm
        coefficients L. Its sum is u = b + W x + R h + P * c. With layer normalization the bias comes last:
        u = norm(W x + R h + P * c) * L + b, where norm(v) = (v - mean(v)) / sqrt(variance(v) + 1e-8) over the cells.

        The input, forget and output gates i, k and o are logistic(u), and the cell gate g is act(u), for the fused
        activation act. Without weights for it, i = 1 - k. Then c = clip(k * c + i * g, cell_clip), which is the c that
        the peephole of o sees, and m = o * act(c). h = m, or with projection_weights V,
        h = clip(b_V + V m, proj_clip). A clip of 0 is none.
        """
        lstm = LstmOperands(op, prefix, values)
        return self.form(lstm)(lstm)

    def prepare(self, op: Node) -> Kernel:
        self.kernel_parameters(op)  # which refuses intermediates without a scale
        return super().prepare(op)

    def kernel_parameters(self, op: Node) -> Parameters:
        """In the integer forms, act is always tanh. u has steps of 2^-12 and a gate has steps of 2^-15, in which 1 is
        32767. satN holds a value within N signed bits, and round sends ties away from zero.
        """
        return {} if op.input().type.is_float else self.cell(op, "", {}).parameters

    def encodings(self, op: Node, kind: TensorType) -> Encodings:
        if kind.is_integer:
            return _integer_encodings(LstmOperands(op), kind)
        quantized = (role for prefix in self.directions for role in LstmOperands(op, prefix).hybrid_roles())
        return {op.input(role): _WEIGHTS for role in quantized}

    def sharing(self, op: Node) -> Groups:
        """The output is a copy of the output state, which without a projection is the hidden state."""
        hidden = () if op.optional("projection_weights") else op.operator.intermediates[len(GATES) :]
        return [(op.output(), op.input("output_state"), *hidden)]

    def drawn_options(self, draw: Draw) -> dict[str, Any]:
        activations = ["TANH"] if draw.is_quantized else ["TANH", *fused_activation.CLAMPS]
        clips = {"cell_clip": draw.option("cell_clip", (0.0, 10.0, 0.75, 0.25), (4, 1, 2, 1))}
        return super().drawn_options(draw) | drawn_float_options(draw, *activations) | clips

    def drawn_features(self, draw: Draw) -> list[str]:
        """Many are plain, since runtimes for microcontrollers have no other form."""
        if draw.type == INT16 or not draw.chance(0.65):
            return []
        shares = {"cifg": 0.4, "peephole": 0.4, "projection": 0.5}
        shares["layer_norm"] = 0.35 * (LAYER_NORM.format("cell") in self.positions)
        shares["diagonal"] = 0.2 * ("diagonal_recurrent_tensors" in self.derived and not draw.is_quantized)
        return [feature for feature, share in shares.items() if share and draw.chance(share)]

    def drawn_cells(self, draw: Draw, sizes: Sizes, options: dict[str, Any]) -> dict[str, Operand]:
        features = dict.fromkeys(self.directions, self.drawn_features(draw))
        if "bw_" in features and draw.chance(0.3):
            features["bw_"] = self.drawn_features(draw)
        shared = set.intersection(*map(set, features.values()))
        # The deviation of a few sums can be near 0, and dividing by it magnifies their errors.
        outputs = cells = draw.size(4 if "layer_norm" in shared else 1, 65)
        if "projection" in shared:
            options["proj_clip"] = draw.option("proj_clip", (0.0, 3.0, 0.25), (3, 1, 2))
            if "diagonal" not in shared and not (draw.is_quantized and "peephole" in shared):
                outputs = draw.size(most=33 if draw.chance(0.25) else cells)  # a projection mostly narrows
        # Nothing else bounds the cell state of a RELU.
        draw.require(options[fused_activation.OPTION] != "RELU" or options["cell_clip"] or sizes.steps <= 6)
        return {
            prefix + role: operand
            for prefix, own in features.items()
            for role, operand in drawn_direction(draw, sizes, cells, outputs, own).items()
        }

    def shrink(self, op: Node) -> Iterable[Change]:
        """The operands of a feature can only go together."""
        for feature in "aux_input", "cell_to_", "layer_norm", "projection":
            if roles := tuple(role.name for role in self.roles if feature in role.name and op.optional(role.name)):
                yield Change(without=roles)


def _integer_encodings(lstm: LstmOperands, kind: TensorType) -> Encodings:
    op, bias_type = lstm.op, INT64 if kind == INT16 else INT32
    inner = [*filter(None, op.operator.intermediates)]
    if len(inner) != len(GATES) + 1:
        raise Unsupported(f"precision makes the form with 5 intermediates, and it has {len(inner)}")
    *sums, hidden = inner
    found = {op.input(role): _WEIGHTS for role in lstm.matrix_roles()}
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


@register
class LSTM(LstmLayer):
    """One step of a long short-term memory layer, on an input of [batch, depth]."""

    accepts = (FLOAT32, INT8)
    defined_by = ("cell", "in_floats", "in_sparse_hybrid", "kernel_parameters", "in_int8", "in_narrow_int8")
    input_rank = 2
    intermediate_counts = (5, 12)

    def version(self, op: Node) -> int:
        return 5 if has_int8_weights(op, INT16) else hybrid_version(op, 3, 4)

    def form(self, lstm: LstmOperands) -> type[LstmCell]:
        kind, last_weights = lstm.op.input().type, lstm.tensor(INPUT.format("output"))
        if kind == INT8 and len(lstm.op.operator.intermediates) == 12:
            return self.in_narrow_int8
        if kind == FLOAT32 and last_weights.type != FLOAT32 and last_weights.sparsity:
            return self.in_sparse_hybrid
        return super().form(lstm)


@register
class UnidirectionalSequenceLSTM(LstmLayer):
    """A long short-term memory layer over [batch, time, depth], or [time, batch, depth] if `time_major`."""

    accepts = (FLOAT32, INT8, INT16)
    defined_by = ("cell", "over_time", "derive", "in_floats", "kernel_parameters", "in_int8", "by_tables")
    derived = ("diagonal_recurrent_tensors",)

    def derive(self, op: Node) -> dict[str, Any]:
        """Beside a float input, an R of rank 1 is a diagonal matrix, whatever diagonal_recurrent_tensors says."""
        roles = LstmOperands(op).roles(RECURRENT)
        return {"diagonal_recurrent_tensors": any(op.input(role).rank == 1 for role in roles)}

    def version(self, op: Node) -> int:
        if has_int8_weights(op, INT16):
            return 5
        return 4 if op.options["diagonal_recurrent_tensors"] else hybrid_version(op, 2, 3)

    def form(self, lstm: LstmOperands) -> type[LstmCell]:
        kind = lstm.op.input().type
        if kind == INT16 or (kind == INT8 and lstm.is_plain and lstm.op.arithmetic.tabulates_lstm(lstm.op)):
            return self.by_tables
        return super().form(lstm)

    def draw(self, draw: Draw) -> Instance:
        """Only TFLM has the int16 form."""
        instance = super().draw(draw)
        return instance._replace(tolerated=["refused"]) if draw.type == INT16 else instance


@register
class BidirectionalSequenceLSTM(LstmLayer, Bidirectional):
    """Two long short-term memory layers over one sequence, forward and backward."""

    operands = (
        "input",
        *learned_roles("fw_"),
        *learned_roles("bw_"),
        *state_roles("fw_"),
        *state_roles("bw_"),
        "aux_input?",
        *optional_gate_roles(AUX, "fw_"),
        *optional_gate_roles(AUX, "bw_"),
    )
    defined_by = ("cell", "over_time", "definition", "in_floats")
    frequency = 0.4

    def sharing(self, op: Node) -> Groups:
        """It has no integer form."""
        return []

    def version(self, op: Node) -> int:
        """The converter looks at the forward input gate alone, so a hybrid op without that gate stays at 1."""
        return hybrid_version(op, 2, 3, weights=1) if op.optional(1) else 1
