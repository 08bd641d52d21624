"""One operator, prepared for the shapes and constants that it meets."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NoReturn

from chef.analysis.rules import Rules, bind, with_values
from chef.errors import ChefError, Unsupported, warn
from chef.model import Model, Operator, Tensor
from chef.model.types import Array, Shape
from chef.ops.base import Kernel, Machine, Node, NotKnown
from chef.ops.registry import chef_of

# Gives the function that is to run in place of an operator's kernel. Both take operands, and give a list of results.
Alteration = Callable[[Node, Kernel], Kernel]

_KEPT_ELEMENTS, _LEAST_ELEMENTS = 1 << 22, 1 << 12


class _Prepared:
    """The kernels of an operator that only a run can prepare, by the shapes and values that each was made for.

    It has the latest, and those that came first. So a loop that slices at its counter prepares in its first run only.
    """

    def __init__(self) -> None:
        self._positions: Sequence[int] = ()  # of the operands whose values count
        self._latest: tuple[Hashable, Kernel] | None = None
        self._kept: dict[Hashable, Kernel] = {}
        self._room: float = _KEPT_ELEMENTS

    def find(self, operands: Sequence[Any]) -> Kernel | None:
        key, latest = _key(operands, self._positions), self._latest
        return latest[1] if latest and latest[0] == key else self._kept.get(key)

    def add(self, operands: Sequence[Any], positions: Sequence[int], kernel: Kernel, elements: float) -> None:
        """`elements` stands for the memory that the kernel may hold."""
        self._positions = positions
        self._latest = (key := _key(operands, positions)), kernel
        if (cost := max(elements, _LEAST_ELEMENTS)) <= self._room:
            self._room -= cost
            self._kept[key] = kernel


def _key(operands: Sequence[Any], positions: Sequence[int]) -> Hashable:
    values = [(n, operands[n].tobytes() if operands[n].dtype.kind != "O" else (*operands[n].flat,)) for n in positions]
    return *[x is None or x.shape for x in operands], *values


class Workload:
    """`inputs` and `outputs` have the types and shapes that were inferred; a shape is (-1,) if only a run can tell."""

    def __init__(
        self,
        operator: Operator,
        place: str,
        inputs: Sequence[Tensor | None],
        known: Mapping[Tensor, Array],
        model: Model,
        machine: Machine,
        alter: Alteration | None = None,
    ) -> None:
        self._op = op = bind(operator, model, machine)
        self.operator, self.chef, self.op, self.options = operator, op.chef, op.chef.name, op.options
        self.place = f"{place} ({self.op})"
        self.inputs = op.operands = list(inputs)
        self.epilogue: Workload | None = None
        op.results = list(operator.epilogue.inputs if operator.epilogue else operator.outputs)
        self._known = known
        self._warned = 0
        self._prepared = _Prepared()
        # If `run` does no more than to call one kernel that was chosen beforehand: the node that it saw, and itself.
        self.node = op
        self.kernel: Kernel | None = None
        self.is_deferred = False
        try:
            self.run: Kernel = self._prepare_now_or_later()
            if alter:
                self.run = alter(op, self.run)
            if operator.epilogue:
                self._add_epilogue(operator.epilogue, place, alter)
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> NoReturn:
        """Raise it again, with the place. Only what input can cause is a ChefError; a bug keeps its type."""
        if not isinstance(error, ChefError | MemoryError):
            error.add_note(f"in {self.place}")
            raise error
        kind = type(error) if isinstance(error, ChefError) else ChefError
        # Of a chain of nested calls, the outermost and the innermost say enough.
        inner: BaseException = error
        while isinstance(inner.__cause__, ChefError) and inner.__cause__.__cause__:
            inner = inner.__cause__
        raise kind(f"{self.place}: {str(inner) or 'out of memory'}") from error

    def _prepare_now_or_later(self) -> Kernel:
        rules = self._checked(self._op.seeing(self.inputs, self._known))
        self.outputs = rules.results([(-1,)] * len(self._op.results))
        if all(map(has_static_shape, rules.op.inputs)):
            with suppress(NotKnown):
                self.outputs = rules.results(shapes := rules.shapes())
                kernel = self._kernel(rules, shapes)
                if not rules.is_widened and not self.operator.epilogue:
                    self.node, self.kernel = rules.op, rules.chosen
                return kernel
        self.is_deferred = True
        return self._run_deferred

    def _checked(self, op: Node) -> Rules:
        rules = Rules(op)
        rules.retype_results()
        rules.check()
        self._pass_on_warnings()
        return rules

    def _kernel(self, rules: Rules, shapes: Sequence[Shape]) -> Kernel:
        kernel = rules.kernel(shapes)
        self._pass_on_warnings()
        return kernel

    def _run_deferred(self, *operands: Array | None) -> list[Array]:
        if not (kernel := self._prepared.find(operands)):
            rules = self._checked(with_values(self._op, operands))
            kernel = self._kernel(rules, rules.shapes())
            changing = [position for position in rules.op.consulted if self.inputs[position] not in self._known]
            elements = sum(tensor.size for tensor in (*rules.op.inputs, *rules.op.outputs))
            self._prepared.add(operands, changing, kernel, elements if self.chef.moves_data else math.inf)
        return kernel(*operands)

    def _add_epilogue(self, operator: Operator, place: str, alter: Alteration | None) -> None:
        self.epilogue = Workload(operator, place, self.outputs, {}, self._op.model, self._op.machine, alter)
        self.outputs = self.epilogue.outputs
        first, second = self.run, self.epilogue.run
        self.run = lambda *operands: second(*first(*operands))

    def _pass_on_warnings(self) -> None:
        for message, code in islice(self._op.warnings.items(), self._warned, None):
            self._warned += 1
            warn(f"{self.place}: {message}", code)

    def __repr__(self) -> str:
        def described(tensor: Tensor | None) -> str:
            if tensor is None or not tensor.is_quantized:
                return str(tensor)
            pair = f"scale {tensor.scale:.6g}, zero point {tensor.zero_point}"
            return f"{tensor} ({pair if tensor.scale else 'per channel'})"

        inputs, outputs = (", ".join(map(described, side)) for side in (self.inputs, self.outputs))
        name = f"{self.op}+{self.epilogue.op}" if self.epilogue else self.op
        return f"<Workload {name} {self.options}: {inputs} -> {outputs}>"


def require_kernel(operator: Operator, place: str) -> None:
    if not (chef := chef_of(operator)).has_kernel:
        raise Unsupported(f"{place} ({chef.name}): {chef.lack_of_kernel(operator)}")


def has_static_shape(tensor: Tensor) -> bool:
    return -1 not in tensor.shape
