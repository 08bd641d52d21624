"""Holds a runtime, before and after it has planned, against the definitions."""

import warnings
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest

import chef
from chef.analysis.accuracy import magnitudes
from chef.analysis.rules import bind
from chef.errors import ChefError
from chef.fast.planning.stretches import Stretch
from chef.fast.tape import NeedsDefinition

UNPLANNED_RUNS = 2


@contextmanager
def watched_plans():
    """Gives a list that gets, for each call of a stretch, whether it did its work.

    A stretch hides any error behind the steps that run in its place, so here it must give up for a sound reason.
    """
    outcomes, call = [], Stretch.__call__

    def watched(self, slots):
        outcomes.append(call(self, slots))
        if not outcomes[-1]:
            with pytest.raises((NeedsDefinition, ChefError)):
                for each in self._calls:
                    each()
        return outcomes[-1]

    with mock.patch.object(Stretch, "__call__", watched):
        yield outcomes


def assert_identical(got, want, what=""):
    """Also in the sign of a zero."""
    np.testing.assert_array_equal(got, want, what, strict=True)
    if want.dtype.kind == "f":
        assert (np.signbit(got) == np.signbit(want))[~np.isnan(want)].all(), what


def may_differ(op, result):
    """Only a float sum may, by the order of its terms."""
    is_hybrid = op.chef.hybrid and op.chef.name in ("Conv2D", "DepthwiseConv2D", "FullyConnected", "BatchMatMul")
    if is_hybrid and op.input(1).type.is_integer:
        return False
    return result.type.is_float and not (op.chef.exact or op.chef.moves_data or op.chef.elementwise)


def assert_same_trace(model, fast, plain):
    for operator in model.subgraphs[0].operators:
        op = bind(operator, model)
        for result in op.outputs:
            want, got = plain[result.name], fast[result.name]
            if may_differ(op, result) and got.tobytes() != want.tobytes():
                operands = [x and (x.values() if x.is_constant else plain.get(x.name)) for x in op.operands]
                bound = 16 * np.finfo(want.dtype).eps * magnitudes(op, operands, [want])[0]
                assert (np.abs(got.astype(np.float64) - want) <= bound).all(), op.chef.name
            else:
                assert_identical(got, want, op.chef.name)


def outcome(runtime, inputs):
    """The outputs of a run from no state, or the message of its error."""
    runtime.reset()
    try:
        return runtime.run(inputs)
    except ChefError as error:
        return str(error)


def assert_same_outcome(got, want):
    if isinstance(got, str) or isinstance(want, str):
        assert got == want
    else:
        for name in want:
            assert_identical(got[name], want[name], name)


def check_plan(model, samples, arithmetic="litert"):
    """The runs after planning give the bits of the definitions. Returns the number of stretches that have run.

    Where a float sum may differ, and so all after it, they give the bits of the runs before planning.
    """
    is_exact = not any(may_differ(bind(each, model), y) for each in model.operators() for y in each.outputs)
    with warnings.catch_warnings(action="ignore"), watched_plans() as outcomes:
        runtime, plain = (chef.Runtime(model, arithmetic=arithmetic, fast=fast) for fast in (True, False))
        samples = [*samples, runtime.draw_inputs(sample=1)][:UNPLANNED_RUNS] if len(samples) < 2 else samples
        early = [outcome(runtime, inputs) for inputs in samples]
        expected = [outcome(plain, inputs) for inputs in samples] if is_exact else early
        late = [outcome(runtime, inputs) for inputs in samples]
    for got, want in zip(early + late, expected * 2):
        assert_same_outcome(got, want)
    return sum(outcomes)
