"""Turns what only recipes can say, recipe-only ops and the NCHW layout, into builtin operators."""

from contextlib import suppress

from chef.analysis import rules
from chef.errors import Invalid, OpError
from chef.model import Model, Operator
from chef.ops.base import Node, NotKnown
from chef.ops.common.editing import permuted, transpose_into, transposed
from chef.ops.recipe_only.base import RecipeOnly
from chef.ops.registry import needs_lowering
from chef.passes.engine.editor import GraphEditor

_TO_NHWC, _TO_NCHW = (0, 2, 3, 1), (0, 3, 1, 2)


def lower(model: Model) -> None:
    """In place. Types and shapes must be inferred already, and new operators have no version yet."""
    for number, subgraph in enumerate(model.subgraphs):
        if operators := list(filter(needs_lowering, subgraph.operators)):
            graph = GraphEditor(model, number)
            for operator in operators:
                _lower(graph, operator)
            graph.finish()


def _lower(graph: GraphEditor, operator: Operator) -> None:
    graph.move_to(operator)
    described = repr(operator)
    try:
        rules.check_counts(op := rules.bind(operator, graph.model))
        if operator.layout != "NHWC":
            _transpose_images(graph, op)
            op = rules.bind(operator, graph.model)
        if isinstance(op.chef, RecipeOnly):
            with suppress(NotKnown):  # again, since a recipe may turn checks off
                rules.infer(op)
            op.chef.lower(op, graph)
    except OpError as error:
        raise Invalid(f"{described}: {error}") from None
    operator.layout = "NHWC"


def _transpose_images(graph: GraphEditor, op: Node) -> None:
    if op.operator.layout != "NCHW" or not op.chef.images:
        raise Invalid(f"{op.chef.name} cannot have the layout {op.operator.layout}")
    for role in op.chef.images:
        if (image := op.input(role)).rank != 4:
            raise Invalid(f"{image} must have rank 4 in the layout NCHW")
        graph.set_input(op.operator, op.position(role), transposed(graph, image, _TO_NHWC, "nhwc"))
    result = op.output()
    op.operator.outputs[0] = inner = permuted(graph, result, _TO_NHWC, "nhwc")
    graph.edit(op.operator)
    transpose_into(graph, inner, _TO_NCHW, result)
