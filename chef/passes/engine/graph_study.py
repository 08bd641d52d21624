"""What is certain about the operators and shapes of a graph, whatever its tensors declare."""

from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from chef import limits
from chef.analysis import rules
from chef.errors import Invalid
from chef.model.graph import Operator
from chef.model.tensor import Tensor
from chef.model.types import FLOAT16, FLOAT32, STRING, Shape
from chef.ops.base import Node, NotKnown
from chef.ops.registry import chef_of
from chef.passes.engine.editor import GraphEditor
from chef.runtime.workload import KERNEL_ERRORS


class Kind(Enum):
    PURE = auto()  # its results follow from its operands, and it does nothing else
    FOREIGN = auto()  # it has side effects, or may: a custom op, or one without a kernel
    UNTOUCHABLE = auto()  # it is invalid, or touches a tensor that changes during a run


class _Extent(NamedTuple):
    example: Shape  # for the declared input shapes
    sizes: Shape | None  # -1 where a run may have another; None if even the rank is not known


class Facts:
    """Follows the edits of a graph, and studies each operator again only when it is asked about.

    With `steady_calls`, every call is taken to pass and return the shapes that the graphs declare.
    """

    def __init__(self, graph: GraphEditor, is_called: bool, steady_calls: bool) -> None:
        self.graph = graph
        self.warnings: dict[Operator, str] = {}  # of the operators that a stock runtime may not run as chef does
        self.problems: dict[Operator, str] = {}  # of the invalid ones
        self._steady_calls = steady_calls
        self._kinds: dict[Operator, Kind] = {}
        self._extents = {tensor: _declared(tensor, steady_calls or not is_called) for tensor in graph.inputs}
        for operator in graph.subgraph.operators:
            self._study(operator)

    def kind(self, operator: Operator) -> Kind:
        waiting = [operator]
        opened = set()
        while operator not in self._kinds:
            top = waiting[-1]
            if top not in opened:
                opened.add(top)
                producers = map(self.graph.producer, top.inputs)
                waiting += [p for p in producers if p and p not in self._kinds and p not in opened]
            elif waiting.pop() not in self._kinds:
                self._study(top)
        return self._kinds[operator]

    def is_pure(self, operator: Operator) -> bool:
        return self.kind(operator) is Kind.PURE

    def sizes(self, tensor: Tensor) -> Shape | None:
        if producer := self.graph.producer(tensor):
            self.kind(producer)
        return self._extent(tensor).sizes

    def static_shape(self, tensor: Tensor) -> Shape | None:
        sizes = self.sizes(tensor)
        return None if sizes is None or -1 in sizes else sizes

    def forget(self, operator: Operator) -> None:
        self._kinds.pop(operator, None)

    def node(self, operator: Operator) -> Node:
        """The operator for its rules: with inferred shapes, and without values that a run may replace."""
        op = rules.bind(operator, self.graph.model)
        op.operands = [tensor and self._as_inferred(tensor) for tensor in operator.inputs]
        return op

    def _as_inferred(self, tensor: Tensor) -> Tensor:
        if self.graph.is_constant(tensor):
            return tensor
        shape = self._extent(tensor).example
        return tensor.like(shape=shape, buffer=None) if tensor.buffer or shape != tensor.shape else tensor

    def _extent(self, tensor: Tensor) -> _Extent:
        if self.graph.is_constant(tensor) or tensor.external_buffer:
            return _Extent(tensor.shape, tensor.shape)
        return self._extents.get(tensor) or _declared(tensor, tensor.is_variable)

    def _study(self, operator: Operator) -> None:
        chef = chef_of(operator)
        self.warnings.pop(operator, None)
        shapes = None
        has_state = chef.side_effects or bool(operator.intermediates) or any(operator.mutating_variable_inputs)
        has_state = has_state or any(role.kind == "state" for role in chef.roles)
        if has_state or not chef.has_kernel or operator.code == "CUSTOM":
            kind = Kind.FOREIGN
        elif operator.epilogue or operator.layout != "NHWC" or not self.graph.unsettled.isdisjoint(operator.tensors()):
            kind = Kind.UNTOUCHABLE
        else:
            kind = Kind.PURE
        if chef.has_kernel and not (operator.subgraph_numbers() and operator.options_table == chef.table):
            try:
                shapes = self.apply_rules(operator)
            except KERNEL_ERRORS as error:
                self.problems[operator] = str(error)
                kind = Kind.UNTOUCHABLE
        self._kinds[operator] = kind
        operands = [self._extent(tensor).sizes for tensor in operator.inputs if tensor]
        for position, result in enumerate(operator.outputs):
            if result is None:
                continue
            if result in self.graph.unsettled:
                extent = _declared(result, False)
            elif shapes is None or -1 in shapes[position] or chef.shapes_may_change:
                extent = _declared(result, self._steady_calls and bool(operator.subgraph_numbers()))
            else:
                extent = _Extent(shapes[position], _sizes(operator, result, shapes[position], operands))
            self._learn(result, extent)

    def _learn(self, result: Tensor, extent: _Extent) -> None:
        """A rewrite changes no tensor's shape, so what was known of it stays true."""
        known = self._extents.get(result)
        if known is None:
            self._extents[result] = extent
        elif extent.sizes is not None and (known.sizes is None or known.sizes.count(-1) > extent.sizes.count(-1)):
            self._extents[result] = extent
            for consumer, _ in self.graph.uses(result):
                self.forget(consumer)

    def apply_rules(self, operator: Operator) -> list[Shape] | None:
        """The shapes of the results, if they are known. Raises what the op's rules raise."""
        op = self.node(operator)
        if operator.code != "CUSTOM" and operator.options and operator.options_table != op.chef.table:
            raise Invalid(f"its options are {operator.options_table}")
        rules.check_counts(op)
        for tensor in op.inputs:
            is_dense = tensor.type != STRING and not tensor.sparsity
            if tensor.rank > limits.RANK or min(tensor.shape, default=0) < 0:
                raise Invalid(f"{tensor} has no possible shape")
            if tensor.buffer and is_dense and len(tensor.buffer.data) < tensor.type.byte_size(tensor.size):
                raise Invalid(f"{tensor} has too few values")
        declared = [result.type for result in op.outputs]
        widened = rules.widen_float16(op)
        if declared != [FLOAT16 if widened and kind == FLOAT32 else kind for kind in rules.result_types(op)]:
            raise Invalid("its results are declared with other types than it gives")
        shapes = None
        with suppress(NotKnown):
            op.chef.check(op)
            # Shapes that are only declared prove nothing, not even that the operator is invalid.
            if all(self._extent(tensor).sizes is not None for tensor in operator.inputs if tensor):
                shapes = rules.result_shapes(op)
        if op.warnings:
            self.warnings[operator] = next(iter(op.warnings))
        return shapes


def _declared(tensor: Tensor, trusted: bool) -> _Extent:
    signature = tensor.shape_signature
    trusted = trusted and (tensor.has_rank or bool(tensor.shape))
    if not trusted or min(tensor.shape, default=0) < 0 or (signature and len(signature) != tensor.rank):
        return _Extent(tensor.shape, None)
    sizes = tuple(-1 if stated < 0 else size for size, stated in zip(tensor.shape, signature or tensor.shape))
    return _Extent(tensor.shape, sizes)


def _sizes(operator: Operator, result: Tensor, shape: Shape, operands: list[Shape | None]) -> Shape | None:
    if all(sizes is not None and -1 not in sizes for sizes in operands):
        return shape
    if operator.code == "SQUEEZE" and not (operator.options or {}).get("squeeze_dims"):
        return None  # its rank depends on which sizes are 1
    if -1 in result.shape_signature and result.shape == shape:
        return _declared(result, True).sizes
    if chef_of(operator).elementwise and operator.code != "SELECT":
        varying = {axis - len(sizes) for sizes in operands if sizes for axis, size in enumerate(sizes) if size < 0}
        return tuple(-1 if axis - len(shape) in varying else size for axis, size in enumerate(shape))
    return (-1,) * len(shape)


def calls_are_steady(every: list[Facts]) -> bool:
    """Whether each call does pass and return the declared shapes, given that all those before it did."""
    for facts in every:
        for operator in facts.graph.subgraph.operators:
            first = chef_of(operator).first_argument
            arguments = _shapes(facts, [] if first is None else operator.inputs[first:])
            results = _shapes(facts, operator.outputs)
            for number in operator.subgraph_numbers():
                if not 0 <= number < len(every) or None in arguments or None in results:
                    return False
                callee = every[number]
                if _shapes(callee, callee.graph.subgraph.inputs) != arguments:
                    return False
                is_condition = (operator.options or {}).get("cond_subgraph_index") == number
                if results != (arguments if is_condition else _shapes(callee, callee.graph.subgraph.outputs)):
                    return False
    return True


def _shapes(facts: Facts, tensors: list[Tensor | None]) -> list[Shape | None]:
    return [facts.static_shape(tensor) if tensor else None for tensor in tensors]
