"""Tells the constants that steer a model from those that it has learned."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from chef.errors import ChefError
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.types import Array
from chef.numerics import affine
from chef.ops.registry import chef_of
from chef.ops.roles import Role

# Roles of the kind "setting" that hold a table of any length, where the others have a few numbers for each axis.
_POSITIONS = {"indices", "ids", "segment_ids", "seq_lengths"}
_CONTENTS = {"keys", "values", "default", "lookup", "seeds", "input", "weights", "state"}
_CONDITION = "condition"

_MOST_STATED, _MOST_COMPUTED_FROM = 64, 16  # values of a setting, and of a constant that one is computed from
_MOST_AXES = 8
# What formulas are written with, and no training arrives at.
_PLAIN_INTEGERS = (0, 1, 2)
_PLAIN_REALS = (
    *(*_PLAIN_INTEGERS, 0.5, 3, 6, 1 / 6, 255, 1 / 255),
    *(math.sqrt(2), math.sqrt(0.5), math.sqrt(2 / math.pi), 0.044715),  # GELU
    *(10.0**-power for power in range(3, 13)),  # epsilons
    *(1e4, 1e9, 65504, float(np.finfo(np.float32).max), math.inf),  # what a mask is filled with
)


class _Need(NamedTuple):
    """A tensor steers something, and so do the constants of at most `most` values that it is computed from."""

    tensor: Tensor
    most: int
    ends_loop: bool = False


def is_table(role: Role) -> bool:
    return role.kind == "setting" and role.name in {*_POSITIONS, *_CONTENTS, _CONDITION}


@np.errstate(all="ignore")  # a scale may be infinite, and a narrow float cannot hold all of the numbers
def is_plain(tensor: Tensor, values: Array) -> bool:
    """A single number that formulas are written with, or all zeros, or all ones."""
    if values.dtype.kind not in "biuf" or not values.size or (values != values.flat[0]).any():
        return False
    value = values.ravel()[:1]
    numbers = (0, 1) if values.size > 1 else _PLAIN_REALS if tensor.type.is_float or tensor.scale else _PLAIN_INTEGERS
    if tensor.is_quantized:
        return bool(tensor.scale and np.isclose(abs(affine.to_real(value, tensor)), numbers, 1e-6, 0).any())
    return abs(value.item()) in np.array(numbers, value.dtype).tolist()


def passed_between_graphs(model: Model, operator: Operator) -> Iterator[tuple[Tensor, Tensor]]:
    """Pairs of a tensor and one that a call gives its values to."""
    if (first := chef_of(operator).first_argument) is None:
        return
    called = [model.subgraphs[number] for number in operator.subgraph_numbers() if 0 <= number < len(model.subgraphs)]
    condition = _loop_condition(model, operator)
    pairs = [pair for graph in called for pair in zip(operator.inputs[first:], graph.inputs)]
    for graph in (graph for graph in called if graph is not condition):
        pairs += zip(graph.outputs, operator.outputs)
        if condition:
            pairs += (pair for turn in called for pair in zip(graph.outputs, turn.inputs))
    yield from ((source, target) for source, target in pairs if source and target)


def _loop_condition(model: Model, operator: Operator) -> Subgraph | None:
    number = operator.subgraph_numbers()[0] if chef_of(operator).loops and operator.subgraph_numbers() else -1
    return model.subgraphs[number] if 0 <= number < len(model.subgraphs) else None


class Settings:
    """Found backwards, from each operand that steers an op to the small constants that it is computed from."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._producers = {result: operator for operator in model.operators() for result in operator.outputs}
        self._passed: dict[Tensor, list[Tensor]] = defaultdict(list)
        for operator in model.operators():
            for source, target in passed_between_graphs(model, operator):
                self._passed[target].append(source)
        self._outer = {tensor for graph in model.entry_graphs().values() for tensor in graph.tensors}
        self._varying = self._depending_on_inputs()
        self.steering: set[Tensor] = set()
        self.learned: set[Tensor] = set()  # however plain their values are
        pending = [need for operator in model.operators() for need in self._needs_of(operator)]
        seen = set(pending)
        while pending:
            need = pending.pop()
            if need.tensor.size <= need.most:
                self.steering.add(need.tensor)
            further = {need._replace(tensor=source) for source in self._sources(need)} - seen
            seen |= further
            pending += further
        for graph in model.subgraphs:
            self.steering.update(_tensorflow_shapes(graph))
        self.addressing = {need.tensor for need in seen if need.most == 1}  # positions are computed from them

    def _depending_on_inputs(self) -> set[Tensor | None]:
        """On their values, or on state. What follows from shapes and constants alone is not among them."""
        feeds: dict[Tensor | None, list[Tensor | None]] = defaultdict(list)
        pending: list[Tensor | None] = []
        for graph in self._model.subgraphs:
            pending += (tensor for tensor in graph.inputs if tensor in self._outer or tensor not in self._passed)
            pending += (tensor for tensor in graph.tensors if tensor.is_variable)
        for target, sources in self._passed.items():
            for source in sources:
                feeds[source].append(target)
        for operator in self._model.operators():
            chef = chef_of(operator)
            if chef.first_argument is None and chef.side_effects:
                pending += operator.outputs
            elif chef.first_argument is None and not chef.reads_shapes_only:
                for tensor in filter(None, operator.inputs):
                    feeds[tensor] += operator.outputs
        reached: set[Tensor | None] = set()
        while pending:
            if (latest := pending.pop()) not in reached:
                reached.add(latest)
                pending += feeds[latest]
        return reached

    def _needs_of(self, operator: Operator) -> Iterator[_Need]:
        chef = chef_of(operator)
        for position, tensor in enumerate(operator.inputs):
            role = chef.role(position)
            if tensor is None:
                continue
            if role.kind in ("weights", "bias") or (role.kind == "setting" and role.name in ("keys", "values")):
                self.learned.update((tensor, *self._stored_forms(tensor)))
            elif role.kind == "setting" and not is_table(role):
                if tensor.size <= max(_MOST_STATED, len(operator.outputs)):
                    self.steering.add(tensor)
                yield _Need(tensor, _MOST_COMPUTED_FROM)
            elif is_table(role) and role.name in _POSITIONS:  # a single position or offset is structure
                yield _Need(tensor, 1)
            elif is_table(role) and role.name == _CONDITION and tensor not in self._varying:
                yield _Need(tensor, 1)  # one on the inputs may have a learned threshold
        if condition := _loop_condition(self._model, operator):
            yield from (_Need(tensor, 1, ends_loop=True) for tensor in condition.outputs if tensor)

    def _stored_forms(self, tensor: Tensor) -> Iterator[Tensor]:
        """Such as the float16 weights before their Dequantize."""
        if (operator := self._producers.get(tensor)) and chef_of(operator).converts:
            yield from filter(None, operator.inputs)

    def _sources(self, need: _Need) -> Iterator[Tensor]:
        yield from self._passed.get(need.tensor, ())
        if (operator := self._producers.get(need.tensor)) is None:
            return
        chef = chef_of(operator)
        roles = [(tensor, chef.role(position)) for position, tensor in enumerate(operator.inputs) if tensor]
        if chef.side_effects or chef.reads_shapes_only:
            return
        for tensor, role in roles:
            if role.kind in ("weights", "bias") or (is_table(role) and role.name in _CONTENTS):
                return
            if role.kind == "setting" and role.name in _POSITIONS and tensor in self._varying:
                return  # a table that the inputs look into
        # Real numbers that are computed from the inputs are a network's, whatever becomes of them later.
        is_fixed = need.tensor not in self._varying or (need.ends_loop and need.tensor not in self._outer)
        for tensor, role in roles:
            if is_fixed or (_is_count(need.tensor) and _is_count(tensor) and role.name != _CONDITION):
                yield tensor


def _tensorflow_shapes(graph: Subgraph) -> Iterator[Tensor]:
    """TensorFlow's own ops have no roles. Their shapes and axes are told by numbers that the graph shows anyway."""
    operators = [operator for operator in graph.operators if operator.custom_code.startswith(("Flex", "TensorList"))]
    shown = {size for tensor in graph.tensors for size in tensor.shape} if operators else set()
    for operator in operators:
        rank = max((tensor.rank for tensor in operator.tensors()), default=0)
        for tensor in filter(None, operator.inputs):
            if tensor.buffer and _is_count(tensor) and tensor.type.bits >= 32 and tensor.size <= _MOST_AXES:
                with suppress(ChefError):
                    if all(abs(number) <= max(rank, 1) or number in shown for number in tensor.values().flat):
                        yield tensor


def _is_count(tensor: Tensor) -> bool:
    return tensor.type.is_integer and not tensor.is_quantized
