"""Runs one operator by itself, to learn what its stored form did that its float32 form does not say."""

import warnings
from dataclasses import replace

import numpy as np

from chef.errors import ChefError, ChefWarning
from chef.model import Model, Operator, Subgraph, Tensor
from chef.model.types import Array
from chef.numerics import affine
from chef.numerics.draws import Draws
from chef.ops.roles import Domain
from chef.passes.precision.parameters import FINEST
from chef.passes.precision.stored import Ranges, held
from chef.runtime.inputs.seeded_inputs import Values, complete_inputs
from chef.runtime.inputs.seeded_values import draw
from chef.runtime.machine import ModelMachine

_SAMPLES = 4
# The mean difference that rounding explains: in steps, and as a share of the mean magnitude.
_STEPS, _SHARE = 1.5, 0.1


class _Alone:
    def __init__(self, operator: Operator) -> None:
        fed = [t for t in dict.fromkeys(operator.inputs) if t and not (t.buffer or t.is_variable)]
        graph = Subgraph([*dict.fromkeys(operator.tensors())], [replace(operator)], [*fed], list(operator.outputs))
        self.fed, self.machine = fed, ModelMachine(Model([graph]), "litert", 0)

    def run(self, given: Values, sample: int) -> tuple[Values, list[Array]]:
        """From no state. Gives all inputs, and the results."""
        with warnings.catch_warnings(action="ignore", category=ChefWarning), self.machine.rehearsal():
            inputs = complete_inputs(self.machine, 0, given, sample)
            return inputs, self.machine.run(0, [inputs[tensor] for tensor in self.fed], None)


@np.errstate(all="ignore")  # the kernels may give infinities
def difference(stored: Operator, real: Operator) -> float:
    """Between the real numbers that they give, where 1 is what rounding explains. 0 if chef cannot run both."""
    first, second, twins = _Alone(stored), _Alone(real), dict(zip(stored.inputs, real.inputs))
    errors, allowed = np.zeros((2, len(stored.outputs)))
    try:
        for sample in range(_SAMPLES):
            inputs, wanted = first.run({}, sample)
            given: Values = {u: _real(x, t).astype(u.type.dtype) for t, x in inputs.items() if t and (u := twins[t])}
            for n, (form, want, got) in enumerate(zip(stored.outputs, wanted, second.run(given, sample)[1])):
                if got.shape != want.shape:
                    return np.inf
                if form and want.size and want.dtype.kind in "biuf":
                    want = _real(want, form).astype(np.float64)
                    got = got.clip(*held(form)) if form.is_quantized else got
                    errors[n] += np.abs(np.nan_to_num(got - want)).mean()
                    allowed[n] += _STEPS * form.scale + _SHARE * np.abs(want).mean()
    except ChefError:
        return 0
    return float((errors / np.maximum(allowed, FINEST)).max(initial=0))


def goes_below(operator: Operator, position: int, bound: float, ranges: Ranges) -> bool:
    """Whether a result does, for operands in these ranges. True where chef cannot tell."""
    alone = _Alone(operator)
    try:
        for sample in range(_SAMPLES):
            draws = Draws(sample, "probe")
            given: Values = {t: draw(t, Domain(*ranges[t]), draws) for t in alone.fed if t in ranges}
            if not sample:  # a mean of many values is lowest only where all of them are
                given = {t: np.full_like(values, ranges[t][0]) for t, values in given.items() if t}
            if (alone.run(given, sample)[1][position] < bound).any():
                return True
    except ChefError:
        return True
    return False


def _real(values: Array, tensor: Tensor) -> Array:
    return affine.to_real(values, tensor) if tensor.is_quantized else values
