"""Making Transpose operators, and the tensors that they give."""

from collections.abc import Sequence

from chef.model.graph import Operator
from chef.model.tensor import Tensor
from chef.model.types import INT32, Shape
from chef.passes.engine.editor import GraphEditor


def permute(shape: Shape, axes: Sequence[int]) -> Shape:
    """A shape of another rank, which stands for an unknown one, stays as it is."""
    return tuple(shape[axis] for axis in axes) if len(shape) == len(axes) else shape


def permuted(graph: GraphEditor, tensor: Tensor, axes: Sequence[int], suffix: str) -> Tensor:
    """A new tensor for the values of `tensor` with their axes in another order."""
    shape, signature = permute(tensor.shape, axes), permute(tensor.shape_signature, axes)
    return graph.tensor(tensor, suffix, shape=shape, shape_signature=signature)


def transpose_into(graph: GraphEditor, source: Tensor, axes: Sequence[int], result: Tensor) -> Operator:
    return graph.insert("TRANSPOSE", [source, graph.constant(f"{result.name}.perm", axes, INT32)], result)


def transposed(graph: GraphEditor, tensor: Tensor, axes: Sequence[int], suffix: str) -> Tensor:
    result = permuted(graph, tensor, axes, suffix)
    transpose_into(graph, tensor, axes, result)
    return result
