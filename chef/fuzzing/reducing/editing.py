"""Edit: a copy of a specimen, on its way to being a candidate."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

import numpy as np

from chef.analysis.rules import update_payload
from chef.analysis.uses import producers, used_tensors
from chef.errors import Invalid
from chef.fuzzing.specimen import Specimen, Uniform
from chef.model import Buffer, Operator, Signature, Subgraph, Tensor
from chef.model.naming import UniqueNames
from chef.model.packing import pack
from chef.model.sparsity import compress_rows
from chef.model.types import Array, Shape
from chef.ops.registry import chef_of
from chef.ops.shrinking import Change
from chef.testing.fixtures.data import runs_needed

_TENSOR_FIELDS = [each.name for each in fields(Tensor)]


class Edit:
    """Its methods take the copy's tensors and operators, and raise a ChefError for what cannot be done."""

    def __init__(self, specimen: Specimen) -> None:
        self.source, self.model = specimen, specimen.model.copy()
        self.graph = self.model.subgraphs[0]
        old, new = ([*model.tensors(), *model.operators()] for model in (specimen.model, self.model))
        self.twin: dict[Any, Any] = dict(zip(old, new))
        self.original: dict[Any, Any] = dict(zip(new, old))
        self.inputs: dict[Tensor, Array] = {self.twin[t]: x for t, x in specimen.inputs.items() if t in self.twin}
        self.fillers: dict[Tensor, Uniform] = {self.twin[t]: f for t, f in specimen.fillers.items() if t in self.twin}
        self.cuts_from_end = False  # keep the last values along an axis, and not the first
        self.dropped_axis: int | None = None  # which of several of size 1 is meant, where an operand loses one
        self.keep_as_valid()

    def keep_as_valid(self) -> None:
        """After changes that no rule goes by: only operators that change from here on are refitted."""
        self.forms = {operator: form_of(operator, self.inputs) for operator in self.model.operators()}

    def specimen(self) -> Specimen:
        """Less the tensors that nothing uses, and the signatures that are no longer true."""
        for graph in self.model.subgraphs:
            used = used_tensors(graph)
            graph.tensors = [tensor for tensor in graph.tensors if tensor in used]
        self.model.signatures = [*filter(self._is_true, self.model.signatures)]
        inputs = {tensor: values for tensor, values in self.inputs.items() if tensor in self.graph.inputs}
        present = set(self.model.tensors())
        fillers = {tensor: filler for tensor, filler in self.fillers.items() if tensor in present}
        return replace(self.source, model=self.model, inputs=inputs, fillers=fillers)

    def _is_true(self, signature: Signature) -> bool:
        graph = self.model.subgraphs[signature.subgraph]
        inputs, outputs = ({tensor for _, tensor in side} for side in (signature.inputs, signature.outputs))
        return inputs == set(graph.inputs) and outputs <= {*graph.inputs, *graph.outputs}

    def graph_of(self, operator: Operator) -> Subgraph:
        return next(graph for graph in self.model.subgraphs if operator in graph.operators)

    def values(self, tensor: Tensor) -> Array | None:
        """Of a constant, or of an input that is not seeded."""
        return tensor.values() if tensor.is_constant else self.inputs.get(tensor)

    def store(self, tensor: Tensor, values: Array) -> None:
        """In a constant or an input, which takes their shape."""
        values = np.array(values, tensor.type.dtype, order="C")
        set_shape(tensor, values.shape)
        self.fillers.pop(tensor, None)
        if tensor in self.graph.inputs:
            self.inputs[tensor] = values
            return
        if tensor.sparsity:
            if not values.ndim:
                raise Invalid("a scalar cannot be sparse")
            tensor.sparsity, values = compress_rows(values != 0), values[values != 0]
        tensor.buffer = Buffer(pack(values, tensor.type))

    def fill(self, tensor: Tensor, filler: Uniform) -> None:
        draw = filler.of_input if tensor in self.graph.inputs else filler.of_constant
        self.store(tensor, draw(tensor, self.source.seed))
        self.fillers[tensor] = filler

    def make_constant(self, tensor: Tensor, values: Array) -> None:
        self.graph.inputs = [other for other in self.graph.inputs if other is not tensor]
        tensor.shape_signature = ()
        self.store(tensor, values)

    def source_of(self, tensor: Tensor) -> Tensor | None:
        """The input, constant or variable whose shape it has: itself, or weights that are unpacked to give it."""
        if tensor.buffer or tensor.is_variable or tensor in self.graph.inputs:
            return tensor
        number = producers(self.graph).get(tensor)
        if number is not None and (operand := next(iter(self.graph.operators[number].inputs), None)):
            chef = chef_of(self.graph.operators[number])
            return operand if operand.buffer and (chef.converts or chef.densifies) else None
        return None

    def resize(self, operand: Tensor, shape: Shape) -> None:
        """Cuts its values, and the scales of its channels and blocks, to fit."""
        if operand.shape == shape:
            return
        if not (tensor := self.source_of(operand)):
            raise Invalid(f"{operand} is computed, and so cannot be resized")
        if min(shape, default=0) < 0:
            raise Invalid(f"no tensor has the shape {list(shape)}")
        self._resize_scales(tensor, shape)
        filler, values = self.fillers.get(tensor), self.values(tensor)
        set_shape(tensor, shape)
        set_shape(operand, shape)
        if filler and tensor in self.inputs and runs_needed(self.model) > 1:
            self.fill(tensor, filler)  # or later runs would lose their other values
        elif values is not None:
            self.store(tensor, self._fitted(values, shape))
        else:
            tensor.buffer = None

    def _fitted(self, values: Array, shape: Shape) -> Array:
        if values.ndim != len(shape) or not values.size:
            return np.resize(values, shape)
        for axis, (old, new) in enumerate(zip(values.shape, shape)):
            if old != new:
                values = values.take(np.arange(new) + (old - new) * self.cuts_from_end, axis, mode="wrap")
        return values

    def _resize_scales(self, tensor: Tensor, shape: Shape) -> None:
        for part in tensor.block_parameters():
            if not tensor.size or part.rank != tensor.rank or tensor.rank != len(shape):
                raise Invalid(f"the blocks of {tensor} cannot follow")
            self.resize(part, tuple(max(1, n * new // old) for n, old, new in zip(part.shape, tensor.shape, shape)))
        quant = tensor.quant
        if not quant or len(quant.scale) <= 1:
            return
        axis = quant.quantized_dimension
        if axis and len(shape) != tensor.rank:
            axis += len(shape) - tensor.rank
        if not 0 <= axis < len(shape) or not shape[axis]:
            raise Invalid(f"{tensor} would lose the axis of its scales")
        scales, zero_points = (
            tuple(self._fitted(each, (shape[axis],)).tolist()) for each in (tensor.scales, tensor.zero_points)
        )
        axis *= len(scales) > 1
        tensor.quant = quant._replace(scale=scales, zero_point=zero_points, quantized_dimension=axis, min=(), max=())

    def apply(self, operator: Operator, change: Change) -> None:
        chef = chef_of(operator)

        def position(operand: int | str) -> int:
            return operand if isinstance(operand, int) else chef.positions[operand]

        present = {number: tensor for number, tensor in enumerate(operator.inputs) if tensor}
        for operand, shape in change.shapes.items():
            if position(operand) in present:
                self.resize(present[position(operand)], tuple(map(int, shape)))
        for operand, values in change.values.items():
            if position(operand) in present:
                self.store(self._own_operand(operator, position(operand)), np.asarray(values))
        if change.options:
            _set_options(operator, change.options)
        for number in sorted(present.keys() & map(position, change.without), reverse=True):
            operator.inputs[number : number + 1] = [] if chef.role(number).variadic else [None]
        if change.results is not None:
            self._count_results(operator, change.results)
        if change.declared is not None and (result := operator.outputs[0]):
            set_shape(result, change.declared)

    def _own_operand(self, operator: Operator, position: int) -> Tensor:
        """One that takes new values. A constant that others read too is copied."""
        graph, tensor = self.graph_of(operator), operator.inputs[position]
        if not tensor or not (tensor.is_constant or tensor in self.graph.inputs):
            raise Invalid(f"{tensor} is computed, and so takes no values")
        if tensor.is_constant and sum(other.inputs.count(tensor) for other in graph.operators) > 1:
            tensor = operator.inputs[position] = _added_copy(graph, tensor)
        return tensor

    def _count_results(self, operator: Operator, number: int) -> None:
        graph, kept, dropped = self.graph_of(operator), operator.outputs[:number], operator.outputs[number:]
        if not kept or not (last := kept[-1]) or any(t in other.inputs for other in graph.operators for t in dropped):
            raise Invalid("a result that is read cannot go")
        added = [_added_copy(graph, last) for _ in range(number - len(kept))]
        operator.outputs = [*kept, *added]
        if graph is self.graph:
            graph.outputs = [tensor for tensor in graph.outputs if tensor not in dropped] + added or [*kept]

    def replace_uses(self, graph: Subgraph, old: Tensor, new: Tensor) -> None:
        for operator in graph.operators:
            operator.inputs = [new if tensor is old else tensor for tensor in operator.inputs]
        graph.outputs = [new if tensor is old else tensor for tensor in graph.outputs]
        if graph is self.graph:  # an input or a constant is no output worth having
            given = producers(graph)
            graph.outputs = [tensor for tensor in dict.fromkeys(graph.outputs) if tensor is not new or new in given]

    def drop_the_dead(self) -> None:
        """The operators that no output needs, and the inputs that nothing reads."""
        for graph in self.model.subgraphs:
            needed, kept = set(graph.outputs), []
            for operator in reversed(graph.operators):
                has_effect = not operator.outputs or any(t and t.is_variable for t in operator.outputs)
                if has_effect or not needed.isdisjoint(operator.outputs):
                    needed.update(operator.inputs)
                    kept.append(operator)
            graph.operators = kept[::-1]
        self.drop_unread_inputs()

    def drop_unread_inputs(self) -> None:
        read = {*self.graph.outputs, *(tensor for operator in self.graph.operators for tensor in operator.inputs)}
        self.graph.inputs = [tensor for tensor in self.graph.inputs if tensor in read]

    @contextmanager
    def undone_on_error(self, operator: Operator) -> Iterator[None]:
        """For changes to one operator and its tensors."""
        graph = self.graph_of(operator)
        sources = (self.source_of(tensor) for tensor in operator.inputs if tensor)
        tensors = {*operator.tensors(), *filter(None, sources)}
        tensors.update(*(tensor.block_parameters() for tensor in tensors))
        copies = {tensor: tensor.like() for tensor in tensors}
        lists = [*operator.inputs], [*operator.outputs], [*graph.outputs], dict(self.inputs), dict(self.fillers)
        options = operator.options, operator.options_table, operator.custom_options
        try:
            yield
        except Exception:
            operator.inputs, operator.outputs, graph.outputs, self.inputs, self.fillers = lists
            operator.options, operator.options_table, operator.custom_options = options
            for tensor, copy in copies.items():
                for name in _TENSOR_FIELDS:
                    setattr(tensor, name, getattr(copy, name))
            raise


def form_of(operator: Operator, inputs: Mapping[Tensor, Array]) -> list[object]:
    """All that its rules go by."""
    operands = [tensor and (tensor.type, tensor.shape, tensor.quant, tensor.buffer) for tensor in operator.inputs]
    results = [tensor and (tensor.type, tensor.quant) for tensor in operator.outputs]
    chef = chef_of(operator)
    settings = (t for position, t in enumerate(operator.inputs) if t and chef.role(position).kind == "setting")
    fed = [inputs[tensor].tobytes() for tensor in settings if tensor in inputs]
    return [operands, fed, results, operator.options, operator.custom_options]


def set_shape(tensor: Tensor, shape: Shape) -> None:
    """The sizes that could vary still can."""
    pattern = tensor.shape_signature
    if pattern and len(pattern) != len(shape):
        pattern = (-1,) * len(shape)
    tensor.shape, tensor.shape_signature = shape, tuple(-1 if old == -1 else new for old, new in zip(pattern, shape))


def _set_options(operator: Operator, options: Mapping[str, Any]) -> None:
    plain = {
        name: np.asarray(x).tolist() if isinstance(x, np.generic | np.ndarray) else x for name, x in options.items()
    }
    if operator.code == "CUSTOM":
        update_payload(operator, plain)
        return
    operator.options_table = operator.options_table or chef_of(operator).table
    operator.options = (operator.options or {}) | {name: _as_stored(value) for name, value in plain.items()}


def _as_stored(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(np.asarray(value).tolist())
    return float(np.float32(value)) if isinstance(value, float) else value


def _added_copy(graph: Subgraph, tensor: Tensor) -> Tensor:
    graph.tensors.append(tensor.like(name=UniqueNames({other.name for other in graph.tensors}).claim(tensor.name)))
    return graph.tensors[-1]
