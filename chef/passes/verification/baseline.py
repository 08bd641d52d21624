"""Runs a model as far as chef can, and keeps what another form of it must give."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from chef import limits
from chef.analysis.effects import called_graphs
from chef.errors import ChefError, count
from chef.model import Model, Operator, Tensor
from chef.model.types import Array
from chef.passes.verification.runnable import RunnablePart, touches_state
from chef.runtime.inputs.seeded_inputs import complete_inputs
from chef.runtime.interface import interface
from chef.runtime.machine import ModelMachine

# From a signature and the number of a sample, some inputs by name.
GivenInputs = Callable[[str | None, int], Mapping[str, Array]]

_SAMPLES = 3
_MOST_SAMPLES = 8  # while state builds up, or a branch is still to be reached
_FULL_TENSORS = 2  # all tensors of a model that is run may come to this many times the limit for one


class Run(NamedTuple):
    signature: str | None
    inputs: dict[str, Array]
    is_fresh: bool  # it starts without state
    is_test: bool
    outputs: dict[str, Array]  # those that can be computed
    watched: dict[Tensor, Array]  # the last value of each


class Replayer:
    """Runs the runnable part of a model, with state kept from run to run."""

    def __init__(self, part: RunnablePart, seed: int, watched: Iterable[Tensor]) -> None:
        self.part = part
        self.machine = ModelMachine(part.model, "litert", seed)
        self.computed: set[Tensor] = set()  # in the runs that ended
        self._watched = set(watched)

    def run(self, signature: str | None, inputs: dict[str, Array], is_fresh: bool, is_test: bool) -> Run:
        ends = interface(self.part.whole, signature)
        graph = self.part.model.subgraphs[ends.graph]
        values: dict[Tensor | None, Array] = {tensor: inputs[name] for name, tensor in ends.inputs.items()}
        if None in graph.inputs:
            raise ChefError(f'graph "{graph.name}" has an absent input')
        computed, watched = set(), {}

        def observe(tensor: Tensor, value: Array) -> None:
            computed.add(tensor)
            if tensor in self._watched:
                watched[tensor] = value

        if is_fresh:
            self.machine.resources.clear()
        self.machine.observer = observe
        try:
            values.update(zip(graph.outputs, self.machine.run(ends.graph, [values[t] for t in graph.inputs], observe)))
        finally:
            self.machine.observer = None
        self.computed |= computed
        outputs = {name: values[t] for name, t in ends.outputs.items() if t in values and not t.type.is_opaque}
        return Run(signature, inputs, is_fresh, is_test, outputs, watched)


class Baseline:
    """The runs of the first graph or a signature for each key, on test inputs and seeded ones, and in other sizes.

    `verified` are the results whose changes these runs can show, and `gap` says why that is not all of them.
    `handed_on` are the results whose further way the runs do not show: what an operator or a branch that is not run
    takes, and what goes into state.
    """

    def __init__(self, model: Model, keys: Sequence[str | None], seed: int, given: GivenInputs | None = None) -> None:
        self.model, self.seed, self._keys = model, seed, keys
        self._producers = {t: operator for operator in model.operators() for t in operator.outputs if t}
        self._tests = self._test_inputs(given) if given else {}
        self.runs: list[Run] = []
        self.verified: set[Tensor] = set()
        self.handed_on: list[Tensor] = []
        self.is_wary = False
        try:
            limits.check_tensor_bytes(tensor_bytes(model), "the model with all its tensors", _FULL_TENSORS)
        except limits.LimitError as error:
            self.gap = str(error)
            return
        with warnings.catch_warnings(action="ignore"):
            part = RunnablePart(model, wary=False)
            if not self._record(part) and (smaller := RunnablePart(model, wary=True)).left_out != part.left_out:
                self.is_wary = True
                self._record(smaller)

    def _test_inputs(self, given: GivenInputs) -> dict[tuple[str | None, int], Mapping[str, Array]]:
        every = {(key, sample): given(key, sample) for sample in range(_SAMPLES) for key in self._keys}
        return {run: inputs for run, inputs in every.items() if inputs}

    def _record(self, part: RunnablePart) -> bool:
        """Whether each key had a run."""
        operators = list(part.model.operators())
        calls = [operator for operator in operators if operator.subgraph_numbers()]
        writes = [operator for operator in operators if _writes_state(operator)]
        ends = [*part.needed_left_out(), *writes]
        replayer = Replayer(part, self.seed, self._computed_operands([*ends, *calls]))
        self.runs, self._failures, self._is_fresh = [], dict[str | None, str](), True
        for (key, sample), inputs in self._tests.items():
            self._try(replayer, key, sample, inputs)
        self._is_fresh = True
        has_state = any(map(touches_state, operators))
        for sample in range(_MOST_SAMPLES):
            goes_on = has_state or not self._unreached(replayer).isdisjoint(called_graphs(self.model, calls))
            if sample >= _SAMPLES and not (self.runs and goes_on):
                break
            for key in self._keys:
                self._try(replayer, key, sample, {})
        self._vary_sizes(replayer)
        unreached = self._unreached(replayer)
        ends += [call for call in calls if not unreached.isdisjoint(called_graphs(self.model, [call]))]
        self.handed_on = [tensor for tensor in self._computed_operands(ends) if tensor in replayer.computed]
        self._judge(replayer, unreached)
        return not self._failures

    def _try(self, replayer: Replayer, key: str | None, sample: int, given: Mapping[str, Array]) -> None:
        try:
            ends = interface(self.model, key)
            stated: dict[Tensor | None, Array] = {ends.inputs[name]: value for name, value in given.items()}
            values = complete_inputs(replayer.machine, ends.graph, stated, sample)
            self._add(replayer, key, {name: values[tensor] for name, tensor in ends.inputs.items()}, bool(given))
        except ChefError as error:
            self._failures.setdefault(key, str(error))
            self._is_fresh = True  # half a run's state cannot be had again

    def _add(self, replayer: Replayer, key: str | None, inputs: dict[str, Array], is_test: bool) -> None:
        self.runs.append(replayer.run(key, inputs, self._is_fresh, is_test))
        self._is_fresh = False

    def _vary_sizes(self, replayer: Replayer) -> None:
        for key, run in {run.signature: run for run in self.runs}.items():
            inputs = dict(run.inputs)
            for name, tensor in interface(self.model, key).inputs.items():
                for axis in np.flatnonzero(np.array(tensor.shape_signature[: inputs[name].ndim]) == -1):
                    inputs[name] = np.concatenate([inputs[name], np.flip(inputs[name])], axis)
            if any(inputs[name] is not value for name, value in run.inputs.items()):
                self._is_fresh = True
                with suppress(ChefError):  # a shape signature allows more than most models can take
                    self._add(replayer, key, inputs, run.is_test)

    def _unreached(self, replayer: Replayer) -> set[int]:
        return {
            number
            for number, graph in enumerate(self.model.subgraphs)
            if (results := [t for operator in graph.operators for t in operator.outputs if t])
            and replayer.computed.isdisjoint(results)
        }

    def _judge(self, replayer: Replayer, unreached: set[int]) -> None:
        """Seeded runs do not stand in for test inputs that fail, and NaN equals NaN whatever came before it."""
        tested = {key for key, _ in self._tests}
        has_run = {run.signature for run in self.runs if run.is_test or run.signature not in tested}
        self._failures = {key: error for key, error in self._failures.items() if key not in has_run}
        shown: dict[Tensor, bool] = {}
        for tensor, value in self._compared_values():
            is_blank = value.dtype.kind in "fc" and value.size and not np.isfinite(value).any()
            shown[tensor] = shown.get(tensor, False) or not is_blank
        blank = [tensor for tensor, is_shown in shown.items() if not is_shown]
        failed = [t for key in self._failures.keys() & tested for t in interface(self.model, key).outputs.values()]
        # A graph that ran for one call may get any values from another.
        graphs = self.model.subgraphs
        not_run = [*replayer.part.left_out, *(op for number in unreached for op in graphs[number].operators)]
        shared = [tensor for number in called_graphs(self.model, not_run) for tensor in graphs[number].tensors]
        self.verified = replayer.computed.difference(shared, self.sources([*blank, *failed]))
        gaps = [
            *self._failures.values(),
            replayer.part.obstacle,
            *(f'no run reaches graph "{graphs[number].name or number}"' for number in sorted(unreached)),
            *(f'"{tensor.name}" has no finite value in any run' for tensor in blank),
        ]
        self.gap = next(filter(None, gaps), "")

    def _compared_values(self) -> Iterator[tuple[Tensor, Array]]:
        for run in self.runs:
            outputs = interface(self.model, run.signature).outputs
            yield from ((outputs[name], value) for name, value in run.outputs.items())
            yield from ((t, run.watched[t]) for t in self.handed_on if t in run.watched)

    def _computed_operands(self, operators: Iterable[Operator]) -> list[Tensor]:
        operands = dict.fromkeys(tensor for operator in operators for tensor in operator.inputs)
        return [tensor for tensor in operands if tensor and tensor in self._producers and not tensor.type.is_opaque]

    def sources(self, tensors: Iterable[Tensor]) -> set[Tensor]:
        """The tensors, and all that they are computed from, in called graphs too."""
        found: set[Tensor] = set()
        waiting: list[Tensor | None] = list(tensors)
        while waiting:
            if (tensor := waiting.pop()) and tensor not in found:
                found.add(tensor)
                if producer := self._producers.get(tensor):
                    waiting += producer.inputs
                    waiting += (
                        t for n in called_graphs(self.model, [producer]) for t in self.model.subgraphs[n].outputs
                    )
        return found

    def described_runs(self) -> str:
        tests = sum(run.is_test for run in self.runs)
        kinds = (
            (tests, f"{count(tests, 'run')} of the test inputs"),
            (n := len(self.runs) - tests, count(n, "seeded run")),
        )
        return " and ".join(text for number, text in kinds if number)


def tensor_bytes(model: Model) -> int:
    """By the declared shapes."""
    return sum(max(tensor.size, 0) * tensor.type.dtype.itemsize for tensor in model.tensors())


def _writes_state(operator: Operator) -> bool:
    """So that only later runs show it. A recurrent op's result shows at once what it stores."""
    return touches_state(operator) and all(result and result.is_variable for result in operator.outputs)
