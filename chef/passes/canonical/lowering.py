"""One small transform for each chef-only op, and one for the NCHW layout."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from chef.analysis import rules
from chef.errors import Invalid, OpError
from chef.model.graph import Operator
from chef.model.model import Model
from chef.model.tensor import Tensor
from chef.model.types import INT32
from chef.ops.base import Node, NotKnown
from chef.ops.recipe_only import tensorflow
from chef.passes.engine import permutations
from chef.passes.engine.editor import GraphEditor

_TO_NHWC, _TO_NCHW = (0, 2, 3, 1), (0, 3, 1, 2)


def lower(model: Model, number: int, operators: Sequence[Operator]) -> None:
    graph = GraphEditor(model, number)
    for operator in operators:
        graph.move_to(operator)
        described = repr(operator)
        try:
            _lower(graph, operator)
        except OpError as error:
            raise Invalid(f"{described}: {error}") from None
    graph.finish()


def _lower(graph: GraphEditor, operator: Operator) -> None:
    rules.check_counts(_node(graph, operator))
    if operator.layout != "NHWC":
        _transpose_images(graph, _node(graph, operator))
    if transform := _TRANSFORMS.get(operator.code):
        # Again, since a recipe may turn checks off.
        op = _node(graph, operator)
        with suppress(NotKnown):
            rules.infer(op)
        transform(graph, op)
    operator.layout = "NHWC"


def _node(graph: GraphEditor, operator: Operator) -> Node:
    return rules.bind(operator, graph.model)


def _transpose_images(graph: GraphEditor, op: Node) -> None:
    if op.operator.layout != "NCHW" or not op.chef.images:
        raise Invalid(f"{op.chef.name} cannot have the layout {op.operator.layout}")
    for role in op.chef.images:
        if (image := op.input(role)).rank != 4:
            raise Invalid(f"{image} must have rank 4 in the layout NCHW")
        graph.set_input(op.operator, op.position(role), permutations.transposed(graph, image, _TO_NHWC, "nhwc"))
    result = op.output()
    op.operator.outputs[0] = inner = permutations.permuted(graph, result, _TO_NHWC, "nhwc")
    graph.edit(op.operator)
    permutations.transpose_into(graph, inner, _TO_NCHW, result)


def _batch_norm(graph: GraphEditor, op: Node) -> None:
    x, result = op.input(), op.output()
    scale, offset, mean, variance = (op.value(position).astype(np.float64) for position in range(1, 5))
    factor = scale / np.sqrt(variance + op.options["epsilon"])
    scaled = graph.tensor(result, "scaled")
    graph.insert("MUL", [x, graph.constant(f"{result.name}.factor", factor, x.type)], scaled)
    graph.replace(op.operator, "ADD", [scaled, graph.constant(f"{result.name}.addend", offset - mean * factor, x.type)])


def _sliding(op: Node) -> dict[str, Any]:
    stride_h, stride_w = tensorflow.height_and_width(op, "strides")
    return {"padding": tensorflow.padding(op), "stride_h": stride_h, "stride_w": stride_w}


def _pool(code: str, graph: GraphEditor, op: Node) -> None:
    height, width = tensorflow.height_and_width(op, "ksize")
    graph.replace(op.operator, code, op.inputs, filter_height=height, filter_width=width, **_sliding(op))


def _transposed_filter(graph: GraphEditor, op: Node, axes: Sequence[int]) -> Tensor | None:
    if not graph.is_constant(kernel := op.input("filter")):
        return permutations.transposed(graph, kernel, axes, "ohwi")
    graph.set_constant(op.operator, 1, kernel.values().transpose(axes))
    return op.operator.inputs[1]


def _convolve(graph: GraphEditor, op: Node, code: str, kernel: Tensor | None, channels: int, **options: Any) -> None:
    x = op.input()
    bias = graph.constant(f"{op.output().name}.bias", np.zeros(channels), x.type)
    options["dilation_h_factor"], options["dilation_w_factor"] = tensorflow.height_and_width(op, "dilations")
    graph.replace(op.operator, code, [x, kernel, bias], **_sliding(op), **options)


def _conv_2d(graph: GraphEditor, op: Node) -> None:
    channels = op.input("filter").shape[3]
    _convolve(graph, op, "CONV_2D", _transposed_filter(graph, op, (3, 0, 1, 2)), channels)


def _depthwise_conv_2d(graph: GraphEditor, op: Node) -> None:
    stated = op.input("filter")
    height, width, depth, multiplier = stated.shape
    shape = (1, height, width, depth * multiplier)
    if graph.is_constant(stated):
        graph.set_constant(op.operator, 1, stated.values().reshape(shape))
        kernel = op.operator.inputs[1]
    else:
        kernel = graph.tensor(stated, "1hwo", shape=shape, shape_signature=())
        graph.insert("RESHAPE", [stated, graph.constant(f"{kernel.name}.shape", shape, INT32)], kernel)
    _convolve(graph, op, "DEPTHWISE_CONV_2D", kernel, shape[3], depth_multiplier=multiplier)


def _conv_2d_backprop_input(graph: GraphEditor, op: Node) -> None:
    if op.operator.layout == "NCHW":
        if not graph.is_constant(op.input("input_sizes")):
            raise Invalid(f"{op.input('input_sizes')} must be a constant in the layout NCHW")
        graph.set_constant(op.operator, 0, tensorflow.channels_last(op, op.integers("input_sizes")))
    kernel = _transposed_filter(graph, op, (2, 0, 1, 3))
    graph.replace(op.operator, "TRANSPOSE_CONV", [op.operator.inputs[0], kernel, op.input("input")], **_sliding(op))


def _concat(graph: GraphEditor, op: Node) -> None:
    graph.replace(op.operator, "CONCATENATION", op.inputs[:-1], axis=op.integers(len(op.inputs) - 1)[0])


def _renamed(code: str, graph: GraphEditor, op: Node) -> None:
    graph.replace(op.operator, code, op.inputs)


def _identity(graph: GraphEditor, op: Node) -> None:
    x, result = op.input(), op.output()
    if graph.can_merge(result, x):
        graph.remove(op.operator)
        graph.merge(result, x)
        return
    # Both ends have names that callers see, so an operator has to stand between them.
    shape = graph.constant(f"{result.name}.shape", x.shape, INT32)
    if -1 in x.shape_signature:
        shape.buffer = None
        graph.insert("SHAPE", [x], shape, out_type="INT32")
    graph.replace(op.operator, "RESHAPE", [x, shape])


_TRANSFORMS: dict[str, Callable[[GraphEditor, Node], None]] = {
    "BatchNorm": _batch_norm,
    "tf.AvgPool": partial(_pool, "AVERAGE_POOL_2D"),
    "tf.BiasAdd": partial(_renamed, "ADD"),
    "tf.ConcatV2": _concat,
    "tf.Conv2D": _conv_2d,
    "tf.Conv2DBackpropInput": _conv_2d_backprop_input,
    "tf.DepthwiseConv2dNative": _depthwise_conv_2d,
    "tf.Identity": _identity,
    "tf.MaxPool": partial(_pool, "MAX_POOL_2D"),
    "tf.RealDiv": partial(_renamed, "DIV"),
    "tf.StopGradient": _identity,
}
