"""One subgraph, prepared for one set of input shapes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from chef.analysis.rules import shapes_as_values
from chef.errors import ChefError, warn
from chef.model import Model, Tensor
from chef.model.types import Array, Shape
from chef.ops.base import Kernel, Machine
from chef.runtime.workload import Alteration, Workload, has_static_shape, require_kernel

Observer = Callable[[Tensor, Array], None]

# A result that is kept from run to run may be this much larger than the constants that it is made of.
_KEPT_GROWTH, _KEPT_ELEMENTS = 4, 1 << 18
# Planning takes as long as many runs, so it waits for a graph that is run again and again, or called in a long loop.
_RUNS_UNPLANNED, _CALLS_UNPLANNED = 2, 64


class Host(Machine, Protocol):
    model: Model
    alter: Alteration | None
    runs: int  # those that have ended, and that nothing observed

    def constant(self, tensor: Tensor) -> tuple[Tensor, Array]: ...

    def variable(self, tensor: Tensor) -> Array: ...


class _Step(NamedTuple):
    run: Kernel
    fetch: Callable[[list[Any]], Sequence[Any]]  # the operands, from the slots
    results: slice
    frees: list[int]
    workload: Workload
    operands: list[int]


# The steps in parts. A part may have a shortcut, which does their work on the slots, or gives False and leaves it.
_Plan = list[tuple[Callable[[list[Any]], bool] | None, list[_Step]]]


class Program:
    """Every value has a slot in a list, and a run is a walk along steps that read, fill and empty slots."""

    def __init__(
        self, host: Host, number: int, input_shapes: Sequence[Shape], also_given: Sequence[Tensor] = ()
    ) -> None:
        self.graph = graph = host.model.subgraphs[number]
        self.workloads: list[Workload] = []
        self._host = host
        self._place = f'graph "{graph.name}", ' if number else ""
        self._slots: list[Any] = [None]  # what a run starts from; slot 0 is every absent operand
        self._slot: dict[Tensor | None, int] = {None: 0}
        self._inferred: dict[Tensor | None, Tensor | None] = {None: None}
        self._known: dict[Tensor, Array] = {}  # by inferred tensor: computed from constants alone
        self._variables: dict[int, Tensor] = {}
        self._assigned: dict[Tensor, int] = {}  # variables that are read, and then are results
        self._fixed: list[tuple[Tensor, Array]] = []
        self._steps: list[_Step] = []
        self._last_use: dict[int, _Step] = {}
        self._calls = 0
        self._may_have_ended = False
        self._plan: _Plan | None = None
        if None in graph.inputs or None in graph.outputs:
            raise ChefError(f'graph "{graph.name}" has an absent input or output')
        self._as_declared = all(tensor and tensor.shape == shape for tensor, shape in zip(graph.inputs, input_shapes))
        self._inputs = [
            self._define(tensor, tensor.like(shape=shape, buffer=None))
            for tensor, shape in zip([*graph.inputs, *also_given], input_shapes)
            if tensor
        ]
        for index, operator in enumerate(graph.operators):
            place = f"{self._place}operator {index}"
            require_kernel(operator, place)  # first: an accelerator's op may list scratch tensors, which have no value
            slots = [self._use(tensor, place) for tensor in operator.inputs]
            inputs = [self._inferred[tensor] for tensor in operator.inputs]
            self._add(Workload(operator, place, inputs, self._known, host.model, host, host.alter), slots)
        self._outputs = [self._use(tensor, f"{self._place}the list of outputs") for tensor in graph.outputs]
        self.outputs = [inferred for tensor in graph.outputs if (inferred := self._inferred[tensor])]
        for slot in self._last_use.keys() - {*self._outputs, *self._assigned.values()}:
            self._last_use[slot].frees.append(slot)

    def _define(self, tensor: Tensor, inferred: Tensor, value: Array | None = None) -> int:
        self._inferred[tensor] = inferred
        self._slot[tensor] = len(self._slots)
        self._slots.append(value)
        return self._slot[tensor]

    def _use(self, tensor: Tensor | None, place: str) -> int:
        if tensor is None or tensor in self._slot:
            return self._slot[tensor]
        if tensor.is_variable:
            self._host.variable(tensor)
            self._variables[self._define(tensor, tensor)] = tensor
            return self._slot[tensor]
        if tensor.buffer is None and tensor.size and not tensor.external_buffer:
            raise ChefError(f"{place} uses {tensor}, which is no input, no constant and no earlier result")
        return self._define(tensor, *self._host.constant(tensor))

    def _add(self, workload: Workload, operands: list[int]) -> None:
        self.workloads.append(workload)
        values = self._computed_now(workload, operands)
        first = len(self._slots)
        for position, (declared, inferred) in enumerate(zip(workload.operator.outputs, workload.outputs)):
            if declared is None:
                raise ChefError(f"{workload.place}: its result {position} is absent")
            if values is not None:
                inferred.shape = values[position].shape
                self._known[inferred] = values[position]
                self._fixed.append((declared, values[position]))
            self._compare(workload, declared, inferred)
            is_state = declared in self._assigned or self._slot.get(declared) in self._variables
            slot = self._define(declared, inferred, self._known.get(inferred))
            if is_state:
                self._assigned[declared] = slot
        if values is None:
            results = range(first, len(self._slots))
            run = self._shielded(workload, operands)
            run = self._unless_ended(workload, run) if self._may_have_ended else run
            self._may_have_ended |= workload.chef.may_end_run
            step = _Step(run, _getter(operands), slice(first, results.stop), [], workload, operands)
            self._steps.append(step)
            self._last_use.update((slot, step) for slot in (*operands, *results) if self._slots[slot] is None and slot)

    def _shielded(self, workload: Workload, operands: list[int]) -> Kernel:
        """Only a variable may be updated in place, and no result may be a view of one."""
        copied = {
            position
            for position, slot in enumerate(operands)
            if slot and (slot in self._variables) != (workload.chef.role(position).kind == "state")
        }
        if not copied:
            return workload.run
        return lambda *arrays: workload.run(*(x.copy() if n in copied else x for n, x in enumerate(arrays)))

    def _unless_ended(self, workload: Workload, run: Kernel) -> Kernel:
        """Once the run has ended, the results are the last ones, or else those that a variable starts with."""
        host, key = self._host, ("last results", workload)

        def step(*arrays: Array | None) -> list[Array]:
            if not host.has_ended:
                host.resources[key] = [result.copy() for result in run(*arrays)]
            elif key not in host.resources:
                host.resources[key] = [host.variable(t.like(shape=tuple(map(abs, t.shape)))) for t in workload.outputs]
            return host.resources[key]

        return step

    def _computed_now(self, workload: Workload, operands: list[int]) -> list[Array] | None:
        """The results, if no run can change them. So dequantized weights and computed shapes count as constants."""
        chef = workload.chef
        if chef.side_effects or workload.is_deferred:
            return None
        values = [self._slots[slot] for slot in operands]
        if chef.reads_shapes_only:
            values = shapes_as_values(workload.inputs)
        elif any(slot and value is None for slot, value in zip(operands, values)) or _expands(workload):
            return None
        try:
            results = [result.view() for result in workload.run(*values)]
        except Exception as error:
            workload.fail(error)
        for result in results:
            result.flags.writeable = False
        return results

    def _compare(self, workload: Workload, declared: Tensor, inferred: Tensor) -> None:
        # A converter leaves the shape empty where it does not know it.
        comparable = self._as_declared and has_static_shape(inferred) and declared.rank > 0
        comparable = comparable and -1 not in declared.shape_signature
        is_mistyped = declared.type != inferred.type and not workload.chef.retypes_result
        if is_mistyped or (comparable and declared.shape != inferred.shape):
            shape = list(inferred.shape if has_static_shape(inferred) else declared.shape)
            warn(f"{workload.place}: {declared} is declared, and the result is {inferred.type}{shape}", "wrong")

    def run(self, inputs: Sequence[Array], observe: Observer | None = None) -> list[Array]:
        """The outputs, which may be views of inputs and constants."""
        slots = self._slots.copy()
        for slot, tensor in self._variables.items():
            slots[slot] = self._host.variable(tensor)
        for slot, value in zip(self._inputs, inputs):
            slots[slot] = value
        if observe:
            for tensor, value in self._fixed:
                observe(tensor, value)
            _walk(self._steps, slots, observe)
        else:
            for shortcut, steps in self._plan or self._plan_if_due():
                if not (shortcut and shortcut(slots)):
                    _walk(steps, slots, None)
        for tensor, slot in self._assigned.items():
            if (value := slots[slot]).shape != tensor.shape or value.dtype != tensor.type.dtype:
                raise ChefError(f"the variable {tensor} cannot hold its new value, {value.dtype}{list(value.shape)}")
            self._host.resources[tensor] = value.copy()
        return [slots[slot].copy() if slot in self._variables else slots[slot] for slot in self._outputs]

    def _plan_if_due(self) -> _Plan:
        host = self._host
        unplanned: _Plan = [(None, self._steps)]
        self._calls += 1
        if self._calls > (_RUNS_UNPLANNED if host.runs >= _RUNS_UNPLANNED else _CALLS_UNPLANNED):
            self._plan = unplanned
            if host.fast and not host.alter:
                with suppress(MemoryError, ChefError):
                    self._plan = self._planned()
        return self._plan or unplanned

    def _planned(self) -> _Plan:
        # Imported here, so that the definitions need nothing of that folder.
        from chef.fast.planning.operators import Step
        from chef.fast.planning.stretches import stretches

        steps, slots = [], range(len(self._slots))
        for run, _, results, _, workload, operands in self._steps:
            has_state = workload.chef.side_effects or run is not workload.run or self._variables.keys() & operands
            steps.append(Step(workload.node, None if has_state else workload.kernel, run, operands, slots[results]))
        parts = stretches(steps, self._slots, {*self._outputs, *self._assigned.values()})
        return [(shortcut, self._steps[part]) for shortcut, part in parts]


def _walk(steps: list[_Step], slots: list[Any], observe: Observer | None) -> None:
    for run, fetch, results, frees, workload, _ in steps:
        try:
            slots[results] = run(*fetch(slots))
        except Exception as error:
            workload.fail(error)
        if observe:
            for result, value in zip(workload.operator.outputs, slots[results]):
                if result:
                    observe(result, value)
        for slot in frees:
            slots[slot] = None


def _getter(slots: list[int]) -> Callable[[list[Any]], Sequence[Any]]:
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def _expands(workload: Workload) -> bool:
    before, after = (sum(tensor.size for tensor in side if tensor) for side in (workload.inputs, workload.outputs))
    return after > _KEPT_GROWTH * before + _KEPT_ELEMENTS
