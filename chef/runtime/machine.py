"""What the graphs of one model share while they run: constants, state, and each other."""

import warnings
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from chef import limits
from chef.arithmetics.registry import arithmetic_named
from chef.errors import ChefError, Invalid, count
from chef.files import Bytes
from chef.formats.tflite import external
from chef.model import Buffer, Model, Tensor
from chef.model.types import INT8, STRING, Array, Shape
from chef.runtime.program import Observer, Program
from chef.runtime.workload import Alteration

_PROGRAMS_KEPT = 8  # for each graph: a loop whose tensors grow has new shapes at every turn
_CALLS_FOR_PREPARING = 25  # about its cost


class ModelMachine:
    def __init__(
        self, model: Model, arithmetic: str, seed: int, alter: Alteration | None = None, fast: bool = True
    ) -> None:
        self.model = model
        self.arithmetic = arithmetic_named(arithmetic)
        self.fast = fast
        self.seed = seed
        self.alter = alter
        self.resources: dict[Hashable, Any] = {}
        self.has_ended = False
        self.observer: Observer | None = None
        self._constants: dict[Tensor, tuple[Tensor, Array]] = {}
        self._external_buffers = {entry.id: entry for entry in model.external_buffers}
        self._external_files: dict[str, Bytes] = dict(model.external_files)
        self._programs: list[dict[tuple[Shape, ...], Program]] = [{} for _ in model.subgraphs]
        self._depth = self._turns = self._calls = self.runs = 0

    def program(self, number: int, shapes: Sequence[Shape], also_given: Sequence[Tensor] = ()) -> Program:
        """A graph, prepared for inputs of these shapes."""
        if not 0 <= number < len(self.model.subgraphs):
            raise Invalid(f"there is no graph {number}; the model has {len(self.model.subgraphs)}")
        inputs, programs, key = self.model.subgraphs[number].inputs, self._programs[number], tuple(shapes)
        if key not in programs:
            if len(key) != len(inputs) + len(also_given):
                raise Invalid(f"graph {number} takes {count(len(inputs), 'input')}, and is given {len(key)}")
            self._enter(_CALLS_FOR_PREPARING)
            try:
                with np.errstate(all="ignore"):
                    program = Program(self, number, key, also_given)
            finally:
                self._depth -= 1
            if len(programs) >= _PROGRAMS_KEPT:
                programs.popitem()
            programs[key] = program
        return programs[key]

    def tried_program(self, number: int, shapes: Sequence[Shape]) -> Program:
        """For shapes that no run may ever have. If they leave a result empty, it warns only in a run that has them."""
        before = [dict(programs) for programs in self._programs]
        try:
            with warnings.catch_warnings(record=True, action="always") as caught:
                program = self.program(number, shapes)
        except ChefError:
            self._programs = before
            raise
        if any(getattr(each.message, "code", "") == "weak" for each in caught):
            self._programs = before
        else:
            for each in caught:
                warnings.warn(each.message, stacklevel=2)
        return program

    def subgraph_outputs(self, number: int, shapes: Sequence[Shape]) -> list[Tensor]:
        return self.program(number, shapes).outputs

    def subgraph(self, number: int, also_given: Sequence[Tensor] = ()) -> Callable[[Sequence[Array]], list[Array]]:
        def call(inputs: Sequence[Array]) -> list[Array]:
            program = self.program(number, [value.shape for value in inputs], also_given)
            self._enter(1)
            try:
                return program.run(inputs, self.observer)
            finally:
                self._depth -= 1

        return call

    def run(self, number: int, inputs: Sequence[Array], observe: Observer | None) -> list[Array]:
        """One run, which has all of each limit to itself."""
        self._turns = self._calls = 0
        self.has_ended = False
        with np.errstate(all="ignore"):
            outputs = self.program(number, [value.shape for value in inputs]).run(inputs, observe)
        self.runs += not observe
        return outputs

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """What runs inside starts without state and leaves none."""
        state, self.resources = self.resources, {}
        try:
            yield
        finally:
            self.resources = state

    def count_turn(self) -> None:
        self._turns += 1
        if self._turns > limits.LOOP_ITERATIONS:
            raise limits.exceeded("loop iterations", limits.LOOP_ITERATIONS, "the run")

    def _enter(self, calls: int) -> None:
        """Calls are counted too, since graphs that each call the next one twice need no loop to run for ever."""
        if self._depth >= limits.SUBGRAPH_DEPTH:
            raise limits.exceeded("subgraph depth", limits.SUBGRAPH_DEPTH, "the nesting of calls")
        self._calls += calls
        if self._calls > limits.SUBGRAPH_CALLS:
            what = f"the run, in which preparing a graph for new shapes counts as {_CALLS_FOR_PREPARING} calls,"
            raise limits.exceeded("subgraph calls", limits.SUBGRAPH_CALLS, what if calls > 1 else "the run")
        self._depth += 1

    def constant(self, tensor: Tensor) -> tuple[Tensor, Array]:
        """The tensor, with its bytes even if they lie in another file, and its values."""
        if tensor not in self._constants:
            stored = tensor.like(buffer=self._external(tensor), external_buffer=0) if tensor.external_buffer else tensor
            try:
                values = stored.values().view()
            except MemoryError:  # each of many small sparse tensors may be large when dense
                raise limits.LimitError(f"{tensor} passes the memory limit of this process") from None
            values.flags.writeable = False
            self._constants[tensor] = stored, values
        return self._constants[tensor]

    def _external(self, tensor: Tensor) -> Buffer:
        model, entry = self.model, self._external_buffers.get(tensor.external_buffer)
        if entry is None or entry.group >= len(model.external_buffer_groups):
            raise ChefError(f"{tensor} names external buffer {tensor.external_buffer}, which the model does not list")
        name = model.external_buffer_groups[entry.group]
        if entry.packing not in ("", "unpacked"):
            raise ChefError(f'{tensor} has the packing "{entry.packing}", which chef cannot read')
        if name not in self._external_files:
            if model.folder is None:
                raise ChefError(f'{tensor} is stored in "{name}"; load the model from a path, so that it has a folder')
            self._external_files[name] = external.read_file(model.folder, name)
        data, end = self._external_files[name], entry.offset + entry.length
        if end > len(data):
            raise ChefError(f'{tensor} ends at byte {end:,} of "{name}", which has {len(data):,}')
        return Buffer(data[entry.offset : end])

    def variable(self, tensor: Tensor) -> Array:
        """The state of a variable tensor. As in LiteRT, int8 state starts at its zero point and any other at 0."""
        if tensor not in self.resources:
            if min(tensor.shape, default=0) < 0:
                raise ChefError(f"{tensor} has a negative dimension")
            limits.check_tensor_bytes(tensor.size * tensor.type.dtype.itemsize, str(tensor))
            start = b"" if tensor.type == STRING else tensor.zero_point if tensor.type == INT8 else 0
            self.resources[tensor] = np.full(tensor.shape, np.array(start).astype(tensor.type.dtype))
        return self.resources[tensor]
