"""Runs the float32 model to learn the range of each tensor."""

import math
import warnings
from collections.abc import Callable, Mapping

import numpy as np

from chef.errors import ChefError, ChefWarning
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.draws import Draws
from chef.ops.roles import Domain
from chef.passes.precision.conversion import Conversion, Refusal
from chef.passes.precision.parameters import finite_range
from chef.passes.precision.stored import Ranges
from chef.runtime.inputs.domains import Domains, narrowest
from chef.runtime.inputs.seeded_inputs import Values, complete_inputs
from chef.runtime.inputs.seeded_values import draw
from chef.runtime.machine import ModelMachine

SAMPLES = 16
_GRID_BITS = 7
# In steps of the grid: more than the noise of float32, and so a round number with noise on it stays that number.
_SLACK = 1e-3


def calibrate(work: Conversion, given_inputs: Callable[[int], Mapping[Tensor, Array]], seed: int) -> Ranges:
    """The ranges that a quantized model was stored with come from its real data, and so are better than any run's."""
    known = work.stored.ranges(work.ops)
    used = {tensor for op in work.ops for tensor in op.operator.tensors()}
    if known and not given_inputs(0) and all(t in known or t.buffer or t not in used for t in work.reals):
        return known
    seen = _observed(work, known, given_inputs, seed)
    return seen | {tensor: ends for tensor, ends in known.items() if not (tensor in seen and work.kept(tensor))}


def _observed(
    work: Conversion, known: Ranges, given_inputs: Callable[[int], Mapping[Tensor, Array]], seed: int
) -> Ranges:
    """The samples are consecutive runs of the first graph and of each signature's, so that state builds up."""
    machine = ModelMachine(work.model, "litert", seed)
    ranges: Ranges = {}
    is_recording = False  # drawing inputs makes trial runs

    def observe(tensor: Tensor, values: Array) -> None:
        if is_recording and values.dtype == np.float32:
            (low, high), (lowest, highest) = finite_range(values), ranges.get(tensor, (0, 0))
            ranges[tensor] = min(float(low), lowest), max(float(high), highest)

    machine.observer = observe
    graphs = work.model.entry_graphs()
    domains = _stated_domains(work, known)
    for sample in range(SAMPLES):
        given = given_inputs(sample)
        for number, graph in graphs.items():
            try:
                with warnings.catch_warnings(action="ignore", category=ChefWarning):  # the build has given them
                    is_recording = False
                    inputs: Values = {
                        t: given[t] if t in given else draw(t, domains[t], Draws(seed, f"input {sample} {t.name}"))
                        for t in graph.inputs
                        if t and (t in given or t in domains)
                    }
                    if len(inputs) < len(graph.inputs):
                        inputs = complete_inputs(machine, number, inputs, sample)
                    is_recording = True
                    machine.run(number, [inputs[tensor] for tensor in graph.inputs], observe)
            except ChefError as error:
                raise Refusal(None, f"calibration cannot run the float32 model: {error}") from None
            for tensor, values in (*inputs.items(), *machine.resources.items()):
                if isinstance(tensor, Tensor):
                    observe(tensor, values)
    fed = {tensor for graph in graphs.values() for tensor in graph.inputs}
    return {tensor: ends if tensor in fed else on_grid(*ends) for tensor, ends in ranges.items()}


def _stated_domains(work: Conversion, known: Ranges) -> dict[Tensor, Domain]:
    """An input that states its range will get seeded values from all of it, so calibration draws from it too."""
    needed, found = Domains(work.model), {}
    for graph in work.model.entry_graphs().values():
        for tensor in filter(None, graph.inputs):
            span = work.stated(tensor).span(work.kind)
            span = Domain(*known[tensor]) if tensor in known and not work.kept(tensor) else span
            if tensor in work.reals and span != Domain():
                both = narrowest([span, needed.of(graph).get(tensor, Domain())])
                if both.low is None or both.high is None or both.low <= both.high:
                    found[tensor] = both
    return found


def on_grid(low: float, high: float) -> tuple[float, float]:
    """Widened by less than 1/64 of the larger end, so that the last bits, which vary with CPU and BLAS, drop out."""
    step = math.ldexp(1, math.frexp(max(-low, high) * (1 - _SLACK))[1] - _GRID_BITS)
    return -math.ceil(-low / step - _SLACK) * step, math.ceil(high / step - _SLACK) * step
