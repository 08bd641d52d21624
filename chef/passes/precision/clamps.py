"""The ReLUs that a quantized model leaves unsaid, since a result that cannot hold a negative number needs none."""

from dataclasses import replace
from typing import NamedTuple

from chef.analysis.rules import bind
from chef.arithmetics.common import fused_activation
from chef.model import Model, Operator, Tensor
from chef.ops.base import Node
from chef.passes.engine.editor import GraphEditor
from chef.passes.precision.probes import goes_below
from chef.passes.precision.stored import Stored, fuses_clamp, held

_SLACK = 1.5  # steps, by which a range may miss a bound


class Clamp(NamedTuple):
    graph: int
    producer: Operator
    before: Operator  # a copy of the producer without the clamp
    result: Tensor
    activation: str
    added: Operator | None  # for a producer that fuses none


def add_clamps(model: Model, stored: Stored) -> list[Clamp]:
    """To the float32 form."""
    clamps = []
    ranges = stored.ranges(bind(operator, model) for operator in model.operators())
    for number, graph in enumerate(model.subgraphs):
        editor = GraphEditor(model, number)
        for operator in graph.operators:
            op, before = bind(operator, model), replace(operator, outputs=[*operator.outputs])
            for position, result in enumerate(op.results):
                if not (result and (form := stored.quantized(result)) and (activation := _implied(form))):
                    continue
                if fuses_clamp(op):
                    if operator.activation == "NONE" or (operator.activation, activation) == ("RELU", "RELU6"):
                        editor.edit(operator, **{fused_activation.OPTION: activation})
                        clamps.append(Clamp(number, operator, before, result, activation, None))
                elif (
                    activation != "RELU_N1_TO_1"
                    and _computes(op, stored, editor)
                    and goes_below(operator, position, -form.scale, ranges)
                ):
                    unbounded = operator.outputs[position] = editor.tensor(result, "unbounded")
                    stored.copy(result, unbounded)
                    editor.edit(operator)
                    editor.move_to(operator)
                    added = editor.insert(activation, [unbounded], result)
                    clamps.append(Clamp(number, operator, before, result, activation, added))
        editor.finish()
    return clamps


def drop_needless_clamps(model: Model, clamps: list[Clamp]) -> None:
    """Those whose results saturate at the same bounds in their new type."""
    for number, producer, before, result, activation, added in clamps:
        if not result.scale or fused_activation.quantized_bounds(activation, result) != result.type.range:
            continue
        if added is None:
            producer.options, producer.options_table = before.options, before.options_table
        elif (unbounded := added.inputs[0]) and unbounded.scale == result.scale:
            graph = model.subgraphs[number]
            # Where the producer was a converter, it may have gone, and another op gives the values.
            others = [op for op in graph.operators if op is not added and unbounded in (*op.inputs, *op.outputs)]
            if len(others) == 1 and unbounded in others[0].outputs and unbounded not in graph.outputs:
                others[0].outputs[others[0].outputs.index(unbounded)] = result
                graph.operators.remove(added)
                graph.tensors.remove(unbounded)


def _implied(form: Tensor) -> str | None:
    """The activation at whose bounds the stored values saturate."""
    (low, high), slack = held(form), _SLACK * form.scale
    if not slack:
        return None
    if low == 0:
        return "RELU6" if abs(high - 6) <= slack else "RELU"
    return "RELU_N1_TO_1" if form.type.bits <= 8 and max(abs(low + 1), abs(high - 1)) <= slack else None


def _computes(op: Node, stored: Stored, editor: GraphEditor) -> bool:
    """False for an op that passes on values whose range was settled elsewhere."""
    if op.operator in stored.converters:
        return op.input() not in editor.inputs and not op.input().is_constant
    forms = {form and (form.quant and form.quant[:2]) for form in map(stored.quantized, op.chef.real_data(op))}
    passes_on = bool(op.chef.sharing(op)) and (len(forms) == 1 or not op.chef.moves_data)
    return not (passes_on or op.operator.subgraph_numbers())
