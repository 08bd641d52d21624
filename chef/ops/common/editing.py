"""How an op edits the graph around it, and making Transpose operators by that means."""

from collections.abc import Sequence
from typing import Any, Protocol

from chef.model import Operator, Tensor
from chef.model.types import INT32, ArrayLike, Shape, TensorType


class Editor(Protocol):
    """The part of the passes' `GraphEditor` that ops use."""

    def is_constant(self, tensor: Tensor) -> bool: ...
    def can_merge(self, result: Tensor, source: Tensor) -> bool: ...
    def tensor(self, like: Tensor, suffix: str, **changes: Any) -> Tensor: ...
    def constant(self, name: str, values: ArrayLike, kind: TensorType) -> Tensor: ...
    def set_constant(self, operator: Operator, position: int, values: ArrayLike) -> None: ...
    def insert(self, code: str, inputs: Sequence[Tensor | None], output: Tensor, **options: Any) -> Operator: ...
    def replace(self, old: Operator, code: str, inputs: Sequence[Tensor | None], **options: Any) -> Operator: ...
    def remove(self, operator: Operator) -> None: ...
    def merge(self, result: Tensor, source: Tensor) -> None: ...


def permute(shape: Shape, axes: Sequence[int]) -> Shape:
    """A shape of another rank, which stands for an unknown one, stays as it is."""
    return tuple(shape[axis] for axis in axes) if len(shape) == len(axes) else shape


def permuted(graph: Editor, tensor: Tensor, axes: Sequence[int], suffix: str) -> Tensor:
    """A new tensor for the values of `tensor` with their axes in another order."""
    shape, signature = permute(tensor.shape, axes), permute(tensor.shape_signature, axes)
    return graph.tensor(tensor, suffix, shape=shape, shape_signature=signature)


def transpose_into(graph: Editor, source: Tensor, axes: Sequence[int], result: Tensor) -> Operator:
    return graph.insert("TRANSPOSE", [source, graph.constant(f"{result.name}.perm", axes, INT32)], result)


def transposed(graph: Editor, tensor: Tensor, axes: Sequence[int], suffix: str) -> Tensor:
    result = permuted(graph, tensor, axes, suffix)
    transpose_into(graph, tensor, axes, result)
    return result
