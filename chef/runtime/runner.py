"""Runtime: a model, prepared once and run many times."""

from collections.abc import Mapping

import numpy as np

from chef.errors import ChefError
from chef.model.collector import paused_collector
from chef.model.graph import Model
from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.numerics.draws import Draws
from chef.runtime import seeded_inputs
from chef.runtime.interface import Inputs, Interface, by_name, interface, unique_names
from chef.runtime.machine import ModelMachine
from chef.runtime.program import Observer
from chef.runtime.workload import Workload


class Runtime:
    """Runs a model with NumPy. State, such as variables and tables, is kept from run to run until `reset`.

    `arithmetic` is "litert", for LiteRT's reference kernels, or "tflm". `seed` drives random ops and drawn inputs.
    """

    def __init__(self, model: Model, *, arithmetic: str = "litert", seed: int = 0) -> None:
        self.model = model
        self._machine = ModelMachine(model, arithmetic, seed)
        self._interfaces: dict[str | None, Interface] = {None: interface(model)}
        with np.errstate(all="ignore"), paused_collector():
            self._main = self._machine.program(0)

    @property
    def workloads(self) -> list[Workload]:
        """One for each operator of the first graph, with `.op`, `.options`, `.inputs` and `.outputs`."""
        return list(self._main.workloads)

    def reset(self) -> None:
        """Forget all state, as if nothing had run."""
        self._machine.resources.clear()

    def draw_inputs(self, *, signature: str | None = None, sample: int = 0) -> dict[str, Array]:
        """The seeded inputs that a run uses for those it is not given. Each `sample` has others."""
        ends = self._interface(signature)
        return draw_inputs(self.model, ends, ends.inputs, self._machine.seed, sample)

    def run(self, inputs: Inputs | None = None, *, signature: str | None = None) -> dict[str, Array]:
        """The outputs by name, in order. `inputs` is a list, or a dict by name."""
        outputs = self.run_observed(inputs, None, signature=signature)
        return {name: value.copy() for name, value in outputs.items()}

    def trace(self, inputs: Inputs | None = None, *, signature: str | None = None) -> dict[str, Array]:
        """Like `run`, but gives every input and result of the graph, in operator order.

        The arrays are read-only, since some are views of others.
        """
        seen: dict[Tensor, Array] = {}
        self.run_observed(inputs, seen.__setitem__, signature=signature)
        graph = self.model.subgraphs[self._interface(signature).graph]
        order = dict.fromkeys([*graph.inputs, *(result for operator in graph.operators for result in operator.outputs)])
        named = unique_names((tensor.name, tensor) for tensor in order if tensor)
        views = {name: seen[tensor].view() for name, tensor in named.items()}
        for view in views.values():
            view.flags.writeable = False
        return views

    def run_observed(
        self, inputs: Inputs | None, observe: Observer | None, *, signature: str | None = None
    ) -> dict[str, Array]:
        """Like `run`, calling `observe(tensor, array)` for each input and result. Nothing is copied."""
        ends = self._interface(signature)
        given = by_name(ends.inputs, inputs)
        if len(given) < len(ends.inputs):
            missing = {name: tensor for name, tensor in ends.inputs.items() if name not in given}
            given |= draw_inputs(self.model, ends, missing, self._machine.seed)
        values: dict[Tensor | None, Array] = {ends.inputs[name]: value for name, value in given.items()}
        graph = self.model.subgraphs[ends.graph]
        try:
            ordered = [values[tensor] for tensor in graph.inputs]
        except KeyError as error:
            raise ChefError(f'graph "{graph.name}" has the input {error.args[0]}, which callers cannot name') from None
        if observe:
            for name, value in given.items():
                observe(ends.inputs[name], value)
        self._machine.begin_run()
        with np.errstate(all="ignore"):
            program = self._machine.program(ends.graph, [value.shape for value in ordered])
            values.update(zip(graph.outputs, program.run(ordered, observe)))
        try:
            return {name: values[tensor] for name, tensor in ends.outputs.items()}
        except KeyError as error:
            raise ChefError(f'signature "{signature}" names {error.args[0]}, which is no output of its graph') from None

    def _interface(self, signature: str | None) -> Interface:
        if signature not in self._interfaces:
            self._interfaces[signature] = interface(self.model, signature)
        return self._interfaces[signature]


def draw_inputs(
    model: Model, ends: Interface, wanted: Mapping[str, Tensor], seed: int, sample: int = 0
) -> dict[str, Array]:
    """Each input depends on the seed, the sample and its tensor's name, and on nothing else that is drawn."""
    graph = model.subgraphs[ends.graph]
    domains = seeded_inputs.domains(model, graph)
    labels = {tensor: name for name, tensor in unique_names((t.name, t) for t in graph.inputs if t).items()}
    return {
        name: seeded_inputs.draw(tensor, domains.get(tensor), Draws(seed, f"input {sample} {labels.get(tensor)}"))
        for name, tensor in wanted.items()
    }
