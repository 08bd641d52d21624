"""Runtime: a model, prepared once and run many times."""

from contextlib import suppress

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model import Model, Tensor
from chef.model.collector import paused_collector
from chef.model.types import VARIANT, Array
from chef.runtime.inputs.seeded_inputs import complete_inputs
from chef.runtime.interface import Inputs, Interface, by_name, interface, unique_names
from chef.runtime.machine import ModelMachine
from chef.runtime.program import Observer, Program
from chef.runtime.workload import Alteration, Workload


class Runtime:
    """Runs a model with NumPy. State, such as variables and tables, is kept from run to run until `reset`.

    `arithmetic` names the runtime whose answers it gives. `seed` drives random ops and drawn inputs. Without `fast`,
    the ops' definitions run alone.
    """

    _alter: Alteration | None = None

    def __init__(self, model: Model, *, arithmetic: str = "litert", seed: int = 0, fast: bool = True) -> None:
        self.model = model
        self._machine = ModelMachine(model, arithmetic, seed, self._alter, fast)
        self._interfaces: dict[str | None, Interface] = {None: interface(model)}
        with np.errstate(all="ignore"), paused_collector():
            self._main = self._prepare_main()

    def _prepare_main(self) -> Program:
        inputs = self.model.subgraphs[0].inputs
        stored = [tensor.shape if tensor else () for tensor in inputs]
        if not any(tensor and -1 in tensor.shape_signature for tensor in inputs):
            return self._machine.program(0, stored)
        # A converter declares 1 for a size that may vary, which need not suit the graph. Then only a run can tell.
        with suppress(Invalid):
            return self._machine.tried_program(0, stored)
        return self._machine.tried_program(0, [t.shape_signature or t.shape if t else () for t in inputs])

    @property
    def workloads(self) -> list[Workload]:
        """One for each operator of the first graph, with `.op`, `.options`, `.inputs` and `.outputs`."""
        return list(self._main.workloads)

    def reset(self) -> None:
        """Forget all state, as if nothing had run."""
        self._machine.resources.clear()

    def draw_inputs(
        self, given: Inputs | None = None, *, signature: str | None = None, sample: int = 0
    ) -> dict[str, Array]:
        """All inputs, in order: those given, and seeded ones for the rest, as a run uses. Each `sample` has others."""
        ends = self._interface(signature)
        values = self._graph_inputs(ends, given, sample)
        return {name: values[tensor] for name, tensor in ends.inputs.items()}

    def run(self, inputs: Inputs | None = None, *, signature: str | None = None) -> dict[str, Array]:
        """The outputs by name, in order. `inputs` is a list, or a dict by name."""
        outputs = self.run_observed(inputs, None, signature=signature)
        return {name: value.copy() for name, value in outputs.items()}

    def trace(self, inputs: Inputs | None = None, *, signature: str | None = None) -> dict[str, Array]:
        """Like `run`, but gives every input and result of the graph but tensor lists, in operator order.

        The arrays are read-only, since some are views of others.
        """
        seen: dict[Tensor, Array] = {}
        self.run_observed(inputs, seen.__setitem__, signature=signature)
        graph = self.model.subgraphs[self._interface(signature).graph]
        order = dict.fromkeys([*graph.inputs, *(result for operator in graph.operators for result in operator.outputs)])
        named = unique_names((tensor.name, tensor) for tensor in order if tensor and tensor.type != VARIANT)
        views = {name: seen[tensor].view() for name, tensor in named.items()}
        for view in views.values():
            view.flags.writeable = False
        return views

    def run_observed(
        self, inputs: Inputs | None, observe: Observer | None, *, signature: str | None = None
    ) -> dict[str, Array]:
        """Like `run`, calling `observe(tensor, array)` for each input and result. Nothing is copied."""
        ends = self._interface(signature)
        if listed := next((tensor for tensor in ends.outputs.values() if tensor.type == VARIANT), None):
            raise Unsupported(f"the output {listed} is a tensor list, and no array; stack it, or leave it out")
        graph, values = self.model.subgraphs[ends.graph], self._graph_inputs(ends, inputs)
        if observe:
            for tensor, value in values.items():
                if tensor:
                    observe(tensor, value)
        values.update(zip(graph.outputs, self._machine.run(ends.graph, [values[t] for t in graph.inputs], observe)))
        return {name: values[tensor] for name, tensor in ends.outputs.items()}

    def _graph_inputs(self, ends: Interface, inputs: Inputs | None, sample: int = 0) -> dict[Tensor | None, Array]:
        given: dict[Tensor | None, Array] = {ends.inputs[name]: x for name, x in by_name(ends.inputs, inputs).items()}
        if len(given) < len(self.model.subgraphs[ends.graph].inputs):
            return complete_inputs(self._machine, ends.graph, given, sample)
        return given

    def _interface(self, signature: str | None) -> Interface:
        if signature not in self._interfaces:
            self._interfaces[signature] = interface(self.model, signature)
        return self._interfaces[signature]


class AlteredRuntime(Runtime):
    """Every kernel, in called graphs too, passes through `alter`: to ask what other rounding would make of a model."""

    def __init__(self, model: Model, alter: Alteration, *, arithmetic: str, seed: int) -> None:
        self._alter = alter
        super().__init__(model, arithmetic=arithmetic, seed=seed)
