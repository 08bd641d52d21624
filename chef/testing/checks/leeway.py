"""Which differences a right optimizer may cause, where a graph magnifies rounding or leaves the domain of an op.

It is measured on the original model alone, for each element, so a fault beside such an element still shows.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chef.analysis.accuracy import magnitudes
from chef.analysis.effects import called_graphs
from chef.arithmetics.common.fused_activation import CLAMPS, OPTION
from chef.errors import ChefError
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.comparison import LAST_PLACE, distances, is_no_number
from chef.numerics.draws import Draws
from chef.ops.base import Kernel, Node
from chef.passes.verification.baseline import Replayer, Run
from chef.passes.verification.runnable import RunnablePart, touches_state
from chef.runtime.interface import interface
from chef.runtime.machine import ModelMachine
from chef.runtime.workload import Alteration

# Each pair disturbs in opposite directions, so that one of the two crosses an edge that is near.
_PAIRS_OF_RUNS = 6
_MARGIN = 2  # since so few runs may all happen to move an element little


class Rounding(NamedTuple):
    """Each float result may be off by `share` of its terms. `moves_integers`: and so may what is rounded from it."""

    share: float
    moves_integers: bool


class Leeway:
    """Of the outputs of consecutive runs."""

    def __init__(self, part: RunnablePart, runs: Sequence[Run], rounding: Rounding, seed: int, arithmetic: str) -> None:
        self._part, self._runs, self._seed, self._arithmetic = part, runs, seed, arithmetic
        self._share, self._moves_integers = rounding

    def forgiven(self, number: int, name: str, actual: Array) -> Array:
        """An output of that run, with the expected value wherever the difference is no fault."""
        run = self._runs[number]
        expected = run.outputs[name]
        if actual.dtype != expected.dtype or expected.dtype.kind == "O":
            return actual
        if not run.is_test and interface(self._part.whole, run.signature).outputs[name] in self._undefined[number]:
            return expected
        if expected.dtype.kind not in "fc" and not self._moves_integers:
            return actual
        others = [outputs[number][name] for outputs in self._disturbed if number < len(outputs)]
        if any(other.shape != expected.shape for other in others):
            return expected  # a tie decides even its size
        if actual.shape != expected.shape or not others:
            return actual
        with np.errstate(all="ignore"):
            farthest = np.max([distances(other.ravel(), expected.ravel()) for other in others], axis=0)
            is_within = distances(actual.ravel(), expected.ravel()) <= _MARGIN * farthest.astype(float)
        return np.where(is_within.reshape(expected.shape), expected, actual)

    @cached_property
    def _disturbed(self) -> list[list[dict[str, Array]]]:
        """For each way to round, the outputs of each run."""
        if not self._share or not any(tensor.type.dtype.kind in "fc" for tensor in self._part.model.tensors()):
            return []
        ways = (_Disturbance(self._share, pair, sign) for pair in range(_PAIRS_OF_RUNS) for sign in (1, -1))
        return [[run.outputs for run in self._replayed(way.altered)] for way in ways]

    @cached_property
    def _undefined(self) -> list[set[Tensor | None]]:
        """For each run, what is computed from a NaN or an overflow. Kernels differ in what they make of those."""
        model, seen = self._part.model, set[Tensor | None]()

        def altered(op: Node, kernel: Kernel) -> Kernel:
            def run(*operands: Array | None) -> list[Array]:
                results = list(kernel(*operands))
                seen.update(tensor for tensor, values in zip(op.operator.outputs, results) if is_no_number(values))
                return results

            return run

        found: list[set[Tensor | None]] = []
        has_state = any(map(touches_state, model.operators()))
        for run in self._replayed(altered):
            is_in_state = has_state and bool(seen or (found and found[-1] and not run.is_fresh))
            for operator in model.operators():
                inner = (t for number in called_graphs(model, [operator]) for t in model.subgraphs[number].tensors)
                if not seen.isdisjoint([*operator.inputs, *inner]) or (is_in_state and touches_state(operator)):
                    seen.update(filter(None, operator.outputs))
            found.append(set(seen))
            seen.clear()
        return found + [set()] * (len(self._runs) - len(found))

    def _replayed(self, alter: Alteration) -> Iterator[Run]:
        """Up to the first that fails, as when a disturbed index leaves its range."""
        replayer = Replayer(self._part, self._seed, ())
        replayer.machine = ModelMachine(self._part.model, self._arithmetic, self._seed, alter)
        with suppress(ChefError), warnings.catch_warnings(action="ignore"):
            for run in self._runs:
                yield replayer.run(run.signature, run.inputs, run.is_fresh, run.is_test)


class _Disturbance:
    """Moves each float that an op has to round. What it only passes on, picks or clamps stays exact."""

    def __init__(self, share: float, pair: int, sign: int) -> None:
        self._share, self._sign, self._draws = share, sign, Draws(0, f"leeway {pair}")

    def altered(self, op: Node, kernel: Kernel) -> Kernel:
        chef = op.chef
        if chef.moves_data or chef.clamps or chef.first_argument is not None or chef.variable_access is not None:
            return kernel
        limits = CLAMPS.get(op.options.get(OPTION, "NONE"), ())

        def run(*operands: Array | None) -> list[Array]:
            results = list(kernel(*operands))
            for position, (tensor, sizes) in enumerate(zip(op.outputs, magnitudes(op, operands, results))):
                if sizes is not None:
                    values = results[position]
                    factors = self._draws.uniform(-0.5, 0.5, values.size).reshape(values.shape)
                    share = self._sign * max(self._share, LAST_PLACE.get(tensor.type, 0))
                    moved = values + share * sizes * (factors + np.copysign(0.5, factors))
                    is_exact = np.isin(values, limits) | (chef.stepwise and values == np.rint(values))
                    results[position] = np.asarray(np.where(is_exact, values, moved), values.dtype)
            return results

        return run
