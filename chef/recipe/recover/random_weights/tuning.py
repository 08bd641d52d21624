"""Runs the model with its stand-ins, one operator at a time, and changes those that leave a result flat or invalid."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from chef.analysis.effects import called_graphs
from chef.analysis.rules import Rules, bind
from chef.arithmetics.common import fused_activation
from chef.errors import ChefError
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.types import FLOAT32, Array
from chef.numerics import affine
from chef.numerics.draws import Draws
from chef.ops.base import Node, NotKnown
from chef.ops.common import blockwise
from chef.ops.registry import chef_of
from chef.ops.roles import Domain
from chef.recipe.recover.random_weights.first_guess import Guesses, wanted_deviation
from chef.recipe.recover.random_weights.stand_ins import Span, StandIns, real_range
from chef.runtime.inputs.domains import is_range, outside
from chef.runtime.inputs.seeded_values import draw
from chef.runtime.machine import ModelMachine
from chef.runtime.workload import Workload

Samples = list[Array]  # a tensor's values in each of the runs

# In values made, so that tuning ends alike on every machine. The layers after that keep their first guess.
_BUDGET = 400_000_000
_COST_OF_A_WEIGHT, _COST_OF_A_STEP = 10, 2_000
_LIVELY = 0.3
_STEEP = 4.0  # past this, Logistic and Softmax hardly change
_MOSTLY_FIXED = 1.25  # sums against their part that varies
_MOST_AMPLIFIED = 16  # how far a layer's sums may pass its range, where the bias brings them back
_FAILURES = (NotKnown, ChefError)


class Tuner:
    def __init__(self, model: Model, stand_ins: StandIns, guesses: Guesses) -> None:
        self._model, self._stand_ins, self._guesses = model, stand_ins, guesses
        self._machine = ModelMachine(model, "litert", 0)
        self._budget, self._runs = _BUDGET, 0
        self._values: dict[Tensor, Samples] = {}
        self._constants: dict[Operator, dict[int, Tensor]] = defaultdict(dict)  # by position, those to tune there
        for tensor, use in guesses.uses.items():
            if tensor in stand_ins.spans and (tensor.type.is_integer or tensor.type.is_float):
                self._constants[use.operator][use.position] = tensor

    def walk(self, graph: Subgraph) -> None:
        self._runs = 4 if sum(abs(tensor.size) for tensor in graph.tensors) > 1 << 20 else 12
        end = max((n for n, operator in enumerate(graph.operators, 1) if operator in self._constants), default=0)
        last_reader = {tensor: operator for operator in graph.operators for tensor in operator.inputs}
        for operator in graph.operators[:end]:
            if self._budget <= 0:
                break
            if constants := self._constants.get(operator):
                with suppress(*_FAILURES):
                    self._tune(operator, constants)
            with suppress(*_FAILURES):  # then its results are seeded, like inputs
                self._run(operator)
            for tensor in filter(None, operator.inputs):
                if last_reader[tensor] is operator:
                    self._values.pop(tensor, None)
        self._values.clear()

    def _spend(self, values: int) -> None:
        self._budget -= values
        if self._budget <= 0:
            raise NotKnown

    def _samples(self, tensor: Tensor) -> Samples:
        if not tensor.is_variable and (tensor in self._stand_ins.fillers or tensor.buffer):  # also if it is a result
            return [self._constant(tensor)] * self._runs
        if tensor in self._values:
            return self._values[tensor]
        if tensor.is_variable:
            return [self._machine.variable(tensor)] * self._runs
        self._spend(abs(tensor.size) * self._runs)
        draws, domain = Draws(0, f"tuning {tensor.name}"), self._guesses.domains.get(tensor, Domain())
        return self._values.setdefault(tensor, [draw(tensor, domain, draws) for _ in range(self._runs)])

    def _constant(self, tensor: Tensor) -> Array:
        for part in (tensor, *(tensor.block_parameters() if blockwise.blocks_of(tensor) else ())):
            if part.buffer is None and part in self._stand_ins.fillers:
                self._spend(_COST_OF_A_WEIGHT * part.size)
                self._stand_ins.values(part)
        return tensor.values()

    def _run(self, operator: Operator) -> list[Samples]:
        Rules(bind(operator, self._model)).require_declared_types()  # which its readers are prepared for
        for number in called_graphs(self._model, [operator]):
            for tensor in self._model.subgraphs[number].tensors:
                if tensor in self._stand_ins.fillers:
                    self._constant(tensor)
        operands = [self._samples(tensor) if tensor else None for tensor in operator.inputs]
        results = self._results(operator, operator.inputs, operands)
        self._values.update((tensor, samples) for tensor, samples in zip(operator.outputs, results) if tensor)
        return results

    def _results(
        self, operator: Operator, inputs: list[Tensor | None], operands: list[Samples | None]
    ) -> list[Samples]:
        chef, runs = chef_of(operator), []
        for position, samples in enumerate(operands):
            if samples and chef.role(position).kind == "state":  # each trial starts anew, and its runs follow on
                operands[position] = [samples[0].copy()] * self._runs
        # Without a size, the workload is prepared for those of each run.
        unsized = [tensor and (tensor if tensor.is_constant else tensor.like(shape=(-1,))) for tensor in inputs]
        workload = Workload(operator, "", unsized, {}, self._model, self._machine)
        is_fixed = not chef.side_effects and all(samples[0] is samples[-1] for samples in operands if samples)
        for run in range(1 if is_fixed else self._runs):
            runs.append(workload.run(*(samples[run] if samples else None for samples in operands)))
            self._spend(_COST_OF_A_STEP + sum(result.size for result in runs[-1]))
        return [list(samples) * (self._runs if is_fixed else 1) for samples in zip(*runs)]

    def _change(self, tensor: Tensor, span: Span) -> None:
        self._guesses.draw_from(tensor, span)
        self._pass_on(tensor)

    def _pass_on(self, tensor: Tensor) -> None:
        with suppress(*_FAILURES):
            for operator in self._guesses.uses[tensor].path:
                self._run(operator)

    def _tune(self, operator: Operator, constants: dict[int, Tensor]) -> None:
        chef = chef_of(operator)
        by_kind = {chef.role(position).kind: tensor for position, tensor in constants.items()}
        op = bind(operator, self._model)
        if "weights" in by_kind and not chef.side_effects and chef.multiply_adds(op):
            with suppress(*_FAILURES):
                self._fit_sums(op, by_kind["weights"], by_kind.get("bias"))
        best = self._liveliness(operator)
        for tensor in constants.values():
            if best >= _LIVELY:
                return
            chosen, undo = None, self._stand_ins.undoing(tensor)
            for span in self._other_spans(operator, tensor):
                self._change(tensor, span)
                if (score := self._liveliness(operator)) > best + 0.02:
                    best, chosen = score, span
            if chosen:
                self._change(tensor, chosen)
            else:
                undo()
                self._pass_on(tensor)

    def _other_spans(self, operator: Operator, tensor: Tensor) -> Iterator[Span]:
        first = self._stand_ins.spans[tensor]
        yield from map(first.times, (1 / 4, 4, 1 / 16, 16))
        if self._guesses.uses[tensor].role.kind in ("weights", "bias"):
            yield Span(0, max(map(abs, first)))
            return
        yield from (Span(0.5, 1.5), Span(0, 1), Span(-1, 1), Span(2, 2), Span(0, 0))
        for other in operator.inputs:  # a threshold or a bound has to lie among the values that it meets
            if other in self._values and other and self._values[other][0].dtype.kind in "iuf":
                real = np.concatenate([_real(sample, other).ravel() for sample in self._values[other]])
                if real.size and np.isfinite(real).all():
                    yield Span(*np.quantile(real, (0.4, 0.6)).tolist())

    def _liveliness(self, operator: Operator) -> float:
        """How much the results differ from run to run, from 0 to 1. Negative if they are not valid."""
        try:
            results = self._run(operator)
        except _FAILURES:
            return -2
        scores = [
            _liveliness(tensor, samples, self._guesses.domains.get(tensor, Domain()), self._rounded(tensor))
            for tensor, samples in zip(operator.outputs, results)
            if tensor
        ]
        return sum(scores) / len(scores) if scores and min(scores) >= 0 else min(scores, default=1)

    def _fit_sums(self, op: Node, weights: Tensor, bias: Tensor | None) -> None:
        """Scale the weights so that the sums fill the result's range, and let the bias move them into it."""
        result = self._rounded(op.output())
        held, (middle, wanted), sums = real_range(result), self._aim(result), self._sums(op)
        if not sums.size:
            return
        whole, varying = math.sqrt(np.mean(sums**2)), math.sqrt(sums.var(axis=0).mean())
        # After a ReLU or a pooling, most of a sum is the same for every input. Integers would round the rest away.
        # Of a few float scores, one would always win.
        needs_centring = whole > _MOSTLY_FIXED * varying if held else sums.shape[1] <= 4
        centres = bool(needs_centring and varying and bias and not bias.sparsity)
        measured = max(varying, whole / _MOST_AMPLIFIED) if centres and held else whole
        if not 0 < measured < math.inf:
            return
        # In coarse steps, so that the last bits of float sums do not decide.
        self._change(weights, self._stand_ins.spans[weights].times(2 ** (round(3 * math.log2(wanted / measured)) / 3)))
        if bias is None:
            return
        self._change(bias, Span.around(middle, wanted / 8))
        if centres and sums.shape[1] == bias.size:
            offsets = np.round((middle - self._sums(op).mean(axis=0)) * 8 / wanted) * wanted / 8
            offsets = (offsets + wanted / 16).reshape(bias.shape)
            self._stand_ins.list_values(bias, affine.to_stored(offsets, bias) if bias.is_quantized else offsets)
            self._pass_on(bias)

    def _rounded(self, result: Tensor) -> Tensor:
        """The integers that a float result is quantized to, whose range it has to fill; or else the result."""
        for operator, _ in self._guesses.readers[result] if result.type.is_float else ():
            for converted in filter(None, operator.outputs):
                if chef_of(operator).converts and real_range(converted):
                    return converted
        return result

    def _aim(self, result: Tensor) -> tuple[float, float]:
        """The mean and the deviation that the sums should have."""
        middle, wanted = 0.0, wanted_deviation(result)
        if not (held := real_range(result)):
            return middle, wanted
        if self._is_squashed(result):
            wanted = min(wanted, max(_STEEP / 2, 4 * result.scale))
            largest = math.sqrt(2 * math.log(max(result.size, 1))) * wanted  # about, of so many
            middle = min(min(held.high, _STEEP) - largest, 0)
        return min(max(middle, held.low + wanted / 2), held.high - wanted / 2), wanted

    def _sums(self, op: Node) -> Array:
        """As real numbers, without bias and activation, with a column for each channel."""
        inputs: list[Tensor | None] = []
        operands: list[Samples | None] = []
        for position, tensor in enumerate(op.operands):
            kind = op.chef.role(position).kind
            samples = self._samples(tensor) if tensor and kind != "bias" else None
            if tensor and samples and kind != "setting":
                if not (tensor.type.is_float or tensor.type.is_integer):
                    raise NotKnown
                distinct = samples[:1] if samples[0] is samples[-1] else samples
                samples = [_real(sample, tensor).astype(np.float32) for sample in distinct]
                samples, tensor = samples * (self._runs // len(samples)), Tensor()
            inputs.append(tensor if samples else None)
            operands.append(samples)
        options = op.options | {fused_activation.OPTION: "NONE", "weights_format": "DEFAULT", "quant_spec": None}
        in_floats = replace(op.operator, outputs=[op.output().like(type=FLOAT32, quant=None)], options=options)
        (sums,) = self._results(in_floats, inputs, operands)
        return np.concatenate([sample.reshape(-1, sample.shape[-1]) for sample in sums]).astype(np.float64)

    def _is_squashed(self, tensor: Tensor | None, depth: int = 4) -> bool:
        """It goes into an op with a fixed range, such as Softmax, which is flat far from zero."""
        for operator, _ in self._guesses.readers[tensor]:
            chef = chef_of(operator)
            if chef.moves_data or chef.shares_quantization:
                if depth and any(self._is_squashed(result, depth - 1) for result in operator.outputs[:1]):
                    return True
            elif not chef.side_effects and chef.quantization(bind(operator, self._model), 0):
                return True
        return False


def _real(values: Array, tensor: Tensor) -> Array:
    if blocks := blockwise.blocks_of(tensor):
        return blockwise.real_values(tensor, blocks, values)
    return affine.to_real(values, tensor) if tensor.is_quantized else values


def _liveliness(tensor: Tensor, samples: Samples, domain: Domain, rounded: Tensor) -> float:
    if any(sample.dtype.kind in "fc" and not np.isfinite(sample).all() for sample in samples):
        return -1
    if is_range(domain) and (wrong := np.mean([outside(domain, tensor, sample).any() for sample in samples])):
        return -float(wrong)
    if samples[0] is samples[-1] or len({sample.shape for sample in samples}) > 1 or not samples[0].size:
        return 1
    values = np.stack(samples)
    if not real_range(rounded):
        return float(np.mean(values[1:] != values[:-1]))
    if rounded is not tensor:
        values = affine.to_stored(values, rounded)
    # A difference of a step or two is soon rounded away, and one between the two ends tells little.
    first, last = rounded.type.range
    steps = np.abs(np.diff(values.astype(np.float32), axis=0))
    at_top = np.mean(values == last)
    return float(np.minimum(steps * (32 / (last - first)), 1).mean() * max(1 - 2 * at_top, 0.1))
