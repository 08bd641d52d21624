"""StableHLO's reduction of whole dimensions."""

import math
from functools import partial

import numpy as np

from chef import limits
from chef.errors import Invalid, count
from chef.model import Quantization, Tensor
from chef.model.small_floats import SMALL_FLOATS, rounded
from chef.model.types import BFLOAT16, BOOL, COMPLEX64, COMPLEX128, FLOAT64, INT32, Array, Shape, TensorType
from chef.ops.base import Kernel, Node, OpChef
from chef.ops.common.checks import INTEGERS, require_single, same_shape, same_type
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.encodings import FLOATS
from chef.ops.registry import register
from chef.ops.stablehlo.bodies import Body, body_of, combined_types, reduced
from chef.ops.stablehlo.drawn_bodies import drawn_argmax, drawn_reducer, safe_terms
from chef.ops.stablehlo.options import dimension_list

_BODY = "body_subgraph_index"
# With NumPy's kinds of the types that each takes.
_PLAIN_BODIES: dict[str, tuple[np.ufunc, str]] = {
    "STABLEHLO_ADD": (np.add, "biufc"),
    "STABLEHLO_MULTIPLY": (np.multiply, "biufc"),
    "STABLEHLO_MAXIMUM": (np.maximum, "biufc"),
    "STABLEHLO_MINIMUM": (np.minimum, "biufc"),
    "STABLEHLO_AND": (np.bitwise_and, "biu"),
    "STABLEHLO_OR": (np.bitwise_or, "biu"),
}


def _plain_body(op: Node) -> Body | None:
    """For a graph that is one op on its two inputs, which then need not be prepared for each shape."""
    graph, kind = op.subgraph(op.options[_BODY]), op.output().type
    if len(graph.operators) != 1 or len(graph.inputs) != 2 or (only := graph.operators[0]).code not in _PLAIN_BODIES:
        return None
    function, kinds = _PLAIN_BODIES[only.code]
    is_straight = only.outputs == graph.outputs and graph.inputs in (only.inputs, only.inputs[::-1])

    def body(left: Array, right: Array) -> list[Array]:
        values = function(left, right)
        if op.has_machine and op.machine.observer and only.outputs[0]:  # as from a run of the graph
            op.machine.observer(only.outputs[0], values)
        return [rounded(values, kind) if kind in SMALL_FLOATS else values]

    return body if is_straight and kind.dtype.kind in kinds else None


@register
class StablehloReduce(OpChef):
    """Reduces `dimensions` of one or more tensors with the graph `body`. An initial value for each follows them."""

    operands = ("inputs*",)
    results = ("outputs*",)
    accepts = (*FLOATS, FLOAT64, BFLOAT16, *INTEGERS, BOOL, COMPLEX64, COMPLEX128)
    real_types = FLOATS
    drawn_precisions = ("float32", "float16", "float64", "int8", "uint8", "int16", "int32", "int64", "bool")
    rounds_by = "terms"
    frequency = 0.2

    def definition(self, op: Node, *operands: Array, body: Body) -> list[Array]:
        """The terms of a result are the initial value and then, in row-major order, the input's elements along
        `dimensions`. Terms 0 and 1, 2 and 3, and so on become body(left, right), again and again until one is left.
        With n inputs a term is n scalars, and the body takes those of the left term and then those of the right.

        The specification allows any such tree, and the initial value any number of times. So the result is
        unspecified unless the body is associative, has no state, and is not changed by more initial values.

        The body may take a wider type of the same kind, which the terms are converted to and the result has. Stored
        values are not rescaled. A body that is one StablehloMaximum or StablehloMinimum gives NaN if a term is NaN.

        Upstream: stablehlo.reduce in the StableHLO specification.
        """
        inputs, starts = operands[: len(op.results)], operands[len(op.results) :]
        typed = [start.astype(result.type.dtype) for start, result in zip(starts, op.outputs)]
        return reduced(body, typed, inputs, op.options["dimensions"])

    def data(self, op: Node) -> list[Tensor]:
        if len(op.operands) != 2 * len(op.results):
            has = f"{count(len(op.operands), 'input')} and {count(len(op.results), 'output')}"
            raise Invalid(f"it has {has}, and needs an input and an initial value for each output")
        return op.inputs[: len(op.results)]

    def types(self, op: Node) -> list[TensorType]:
        return combined_types(op, _BODY, len(self.data(op)), may_widen=True)

    def check(self, op: Node) -> None:
        super().check(op)
        for position, x in enumerate(self.data(op)):
            op.require_type(position, *self.accepts)
            same_type(x, op.input(len(op.results) + position))

    def shapes(self, op: Node) -> Shape:
        require_single(op, *range(len(op.results), len(op.operands)))
        shape = same_shape(op, *range(len(op.results)))
        dimensions = dimension_list(op, "dimensions", len(shape))
        return tuple(size for dim, size in enumerate(shape) if dim not in dimensions)

    def prepare(self, op: Node) -> Kernel:
        x = op.input()
        limits.check_tensor_bytes(x.size * max(y.type.dtype.itemsize for y in op.outputs), f"the terms of {x}")
        return partial(self.definition, op, body=_plain_body(op) or body_of(op, _BODY, x.size))

    def quantization(self, op: Node, position: int) -> Quantization | None:
        return op.input(position).quant

    def draw(self, draw: Draw) -> Instance:
        """The initial values are neutral, since XLA leaves them out where there is a single term."""
        shape = draw.input_shape(1)
        dimensions = draw.permutation(range(len(shape)))[: draw.choice((1, draw.integer(0, len(shape))))]
        options = {"dimensions": tuple(dimensions)}
        if draw.type != BOOL and draw.chance(0.25):
            places = given(np.arange(size := math.prod(shape)).reshape(shape), INT32)
            operands = [Operand(shape), places, _neutral(draw, "MAXIMUM"), given(size, INT32)]
            return Instance(operands, options | {_BODY: drawn_argmax(draw)}, 2)
        name = draw.choice(("MAXIMUM", "MINIMUM") if draw.type == BOOL else ("ADD", "MAXIMUM", "MINIMUM", "MUL"))
        x = Operand(shape, domain=safe_terms(draw, name, 1 + math.prod(shape[dim] for dim in dimensions)))
        return Instance([x, _neutral(draw, name)], options | {_BODY: drawn_reducer(draw, name)})


def _neutral(draw: Draw, name: str) -> Operand:
    kind = draw.type
    lowest, highest = kind.range if kind.is_integer else (False, True) if kind == BOOL else (-math.inf, math.inf)
    return given({"ADD": 0, "MUL": 1, "MAXIMUM": lowest, "MINIMUM": highest}[name])
