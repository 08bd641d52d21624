"""The shapes of a model's tensors, whatever its results declare."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from chef import limits
from chef.analysis.extents import Extent, result_extents
from chef.analysis.rules import Rules, bind
from chef.analysis.uses import unsettled_tensors
from chef.errors import ChefError, Invalid
from chef.model import Model, Operator, Tensor
from chef.model.types import STRING, Shape
from chef.ops.base import Node, NotKnown
from chef.ops.registry import chef_of


def infer_shapes(model: Model) -> "Shapes":
    """A called graph's declarations count only if every call of the model keeps to them."""
    called = {number for operator in model.operators() for number in operator.subgraph_numbers()}
    unsettled = {tensor for graph in model.subgraphs for tensor in unsettled_tensors(graph)}
    for steady_calls in True, False:
        shapes = Shapes(model, unsettled, steady_calls)
        for number, graph in enumerate(model.subgraphs):
            for tensor in filter(None, graph.inputs):
                shapes.extents[tensor] = Extent.declared(tensor, steady_calls or number not in called)
            for operator in graph.operators:
                shapes.follow(operator)
        if not called or all(map(shapes.keeps_to_declarations, model.operators())):
            break
    return shapes


class Shapes:
    """What is known so far. With `steady_calls`, every call is taken to return the shapes that it declares."""

    def __init__(self, model: Model, unsettled: Collection[Tensor] = (), steady_calls: bool = False) -> None:
        self.model, self._unsettled, self._steady_calls = model, unsettled, steady_calls
        self.extents: dict[Tensor, Extent] = {}
        self.warnings: dict[Operator, str] = {}  # of the operators that a stock runtime may not run as chef does
        self.problems: dict[Operator, str] = {}  # of the invalid ones

    @cached_property
    def _inputs(self) -> set[Tensor | None]:
        """On demand, since a build makes a `Shapes` for each graph and never asks."""
        return {tensor for graph in self.model.subgraphs for tensor in graph.inputs}

    def extent(self, tensor: Tensor) -> Extent:
        if extent := self.extents.get(tensor):
            return extent
        if tensor.is_constant or tensor.external_buffer:
            return Extent.declared(tensor)._replace(sizes=tensor.shape)
        return Extent.declared(tensor, tensor.is_variable)

    def static_shape(self, tensor: Tensor | None) -> Shape | None:
        sizes = self.extent(tensor).sizes if tensor else None
        return None if sizes is None or -1 in sizes else sizes

    def results(self, op: Node) -> list[Extent]:
        return result_extents(op, [self.extent(tensor) if tensor else None for tensor in op.operator.inputs])

    def node(self, operator: Operator) -> Node:
        """The operator for its rules: with inferred shapes, and without values that a run may replace."""
        op = bind(operator, self.model)
        op.operands = [tensor and self._as_inferred(tensor) for tensor in op.operands]
        return op

    def _as_inferred(self, tensor: Tensor) -> Tensor:
        if tensor.is_constant and tensor not in self._inputs and tensor not in self._unsettled:
            return tensor
        shape = self.extent(tensor).shapes[0]
        return tensor.like(shape=shape, buffer=None) if tensor.buffer or shape != tensor.shape else tensor

    def follow(self, operator: Operator) -> list[Tensor]:
        """Learn an operator's results, after its operands. Gives those that were known before, and less well."""
        chef, calls, found = chef_of(operator), bool(operator.subgraph_numbers()), None
        self.warnings.pop(operator, None)
        self.problems.pop(operator, None)
        if chef.has_kernel and not (calls and operator.options_table == chef.table):
            try:
                found = self.checked_results(operator)
            except ChefError as error:
                self.problems[operator] = str(error)
        improved = []
        for position, result in enumerate(operator.outputs):
            if result is None:
                continue
            if result in self._unsettled:
                extent = Extent.declared(result)
            elif not found or chef.shapes_may_change or (extent := found[position]).sizes is None:
                extent = Extent.declared(result, self._steady_calls and calls)
            # A rewrite changes no tensor's shape, so what was known of it stays true.
            if _vagueness(extent) < _vagueness(self.extents.setdefault(result, extent)):
                self.extents[result] = extent
                improved.append(result)
        return improved

    def checked_results(self, operator: Operator) -> list[Extent] | None:
        """None if they are not known. Raises a ChefError for an operator that breaks a rule."""
        op, extents = self.node(operator), None
        if operator.code != "CUSTOM" and operator.options and operator.options_table != op.chef.table:
            raise Invalid(f"its options are {operator.options_table}")
        for tensor in op.inputs:
            if tensor.rank > limits.RANK or min(tensor.shape, default=0) < 0:
                raise Invalid(f"{tensor} has no possible shape")
            is_dense = tensor.type != STRING and not tensor.sparsity
            if tensor.buffer and is_dense and len(tensor.buffer.data) < tensor.type.byte_size(tensor.size):
                raise Invalid(f"{tensor} has too few values")
        rules = Rules(op)
        rules.require_declared_types()
        rules.check()
        # Shapes that are only declared prove nothing, not even that the operator is invalid.
        if all(self.extent(tensor).sizes is not None for tensor in operator.inputs if tensor):
            with suppress(NotKnown):
                extents = self.results(op)
        if op.warnings:
            self.warnings[operator] = next(iter(op.warnings))
        return extents

    def keeps_to_declarations(self, operator: Operator) -> bool:
        """Whether the graphs that an operator calls get and give the static shapes that they and it declare."""

        def static(tensors: Sequence[Tensor | None]) -> list[Shape | None]:
            return [*map(self.static_shape, tensors)]

        if not (numbers := operator.subgraph_numbers()):
            return True
        chef, graphs = chef_of(operator), self.model.subgraphs
        first = chef.first_argument
        arguments, results = static([] if first is None else operator.inputs[first:]), static(operator.outputs)
        for number in numbers:
            if not 0 <= number < len(graphs) or None in (*arguments, *results):
                return False
            is_condition = chef.loops and number == numbers[0]
            returned = arguments if is_condition else static(graphs[number].outputs)
            if (static(graphs[number].inputs), returned) != (arguments, results):
                return False
        return True


def _vagueness(extent: Extent) -> int:
    return limits.RANK + 1 if extent.sizes is None else extent.sizes.count(-1)
