"""The Quantize, Dequantize, Densify and Cast ops of a model that was stored in another precision."""

from collections.abc import Callable

from chef.model import Model, Operator, Tensor
from chef.passes.engine.editor import GraphEditor
from chef.passes.precision.conversion import Conversion
from chef.passes.precision.groups import Links
from chef.passes.precision.stored import Stored


def to_identity(operator: Operator) -> None:
    """It has float32 on both sides, which a Cast takes and the others do not."""
    operator.code, operator.options_table, operator.version = "CAST", "CastOptions", None
    operator.options = {"in_data_type": "FLOAT32", "out_data_type": "FLOAT32"}


def drop_converters(model: Model, stored: Stored, keep_inner: bool) -> None:
    """An integer precision keeps the inner ones for now, since they part tensors that would share a scale."""
    ends = model.public_ends()

    def is_needless(editor: GraphEditor, x: Tensor, y: Tensor) -> bool:
        first, second = stored.quantized(x), stored.quantized(y)
        is_sole_use = len(editor.uses(x)) == 1
        if x.is_constant or not keep_inner or not (first or second):
            inner = x if first or x.is_constant else y
        elif (not first or not second or first.type != second.type) and (y in ends or (x in ends and is_sole_use)):
            inner = x if first and y in ends else y if second else x
        else:
            if first and not second:
                stored.forms[y] = first
            elif second and not first and is_sole_use and x not in editor.exposed:
                stored.forms[x] = second
            return False
        if editor.can_merge(y, x):
            stored.copy(inner, y if y in editor.exposed else x)
        return True

    _drop(model, stored, is_needless)


def add_rescaler(work: Conversion, result: Tensor, links: Links) -> Tensor:
    """Between a result and the ops that would share its scale. Gives the tensor that they then take."""
    editor = next(editor for editor in work.editors if editor.producer(result))
    rescaled, operators = editor.tensor(result, "rescaled"), editor.subgraph.operators
    for op in work.ops:
        if result in op.operands and any(result in members for members in links[op]):
            links[op] = [[rescaled if member is result else member for member in members] for members in links[op]]
            op.operator.inputs = [rescaled if tensor is result else tensor for tensor in op.operands]
            op.operands = list(op.operator.inputs)
    to_identity(operator := Operator("CAST", [result], [rescaled]))
    operators.insert(next(n for n, other in enumerate(operators, 1) if result in other.outputs), operator)
    editor.subgraph.tensors.append(rescaled)
    work.reals[rescaled] = None
    work.stored.converters.add(operator)
    return rescaled


def to_quantize(model: Model, stored: Stored) -> None:
    """Once the tensors have integer types. Those that would change nothing are dropped."""
    _drop(model, stored, lambda _, x, y: (x.type, x.quant and x.quant[:3]) == (y.type, y.quant and y.quant[:3]))
    for operator in stored.converters:
        is_widening = any(result and result.type.is_float for result in operator.outputs)
        operator.code = "DEQUANTIZE" if is_widening else "QUANTIZE"
        operator.options_table = operator.options = None


def _drop(model: Model, stored: Stored, is_needless: Callable[[GraphEditor, Tensor, Tensor], bool]) -> None:
    for number, graph in enumerate(model.subgraphs):
        if converters := [operator for operator in graph.operators if operator in stored.converters]:
            editor = GraphEditor(model, number)
            for operator in converters:
                (x,), (y,) = operator.inputs, operator.outputs
                if x and y and is_needless(editor, x, y) and editor.can_merge(y, x):
                    editor.remove(operator)
                    editor.merge(y, x)
                    stored.converters.remove(operator)
            editor.finish()
