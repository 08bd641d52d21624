"""What every case must pass without a backend: the round trip, and the values that its recipe implies."""

import math
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from chef.formats.tflite.reader import read_model
from chef.inspection.diff.differences import differences
from chef.model import Model
from chef.model.types import FLOAT16
from chef.numerics.comparison import Tolerance, compare
from chef.recipe.cases import Case, read_case
from chef.recipe.contents.source import Source
from chef.recipe.recipe import Recipe
from chef.recipe.recover.recovery import recover_recipe
from chef.recipe.syntax.reading import cases_in_yaml
from chef.runtime.interface import interface
from chef.testing.cases import BuiltCase
from chef.testing.fixtures.data import FixtureData, answered, graph_of, tensors_of, traces
from chef.testing.fixtures.mismatches import Mismatch, check_runs, failure_of, wrong_tensor
from chef.testing.results import Failure

# How near a model must come to real numbers, as shares of the largest one.
_FLOAT16_SHARE = 1e-2
_COARSE_SHARE = 5e-2
_SMALL_MODEL = 1 << 16  # bytes; for these, making files would take longer than all else
_RECOVERED = "recovered.yaml"
_ROUND_TRIP = "the round trip through a .tflite and a recipe changes the model"


def require_round_trip(model: Model) -> None:
    """Through a .tflite and through a recovered recipe, back to the same model."""
    with warnings.catch_warnings(action="ignore"):
        recipe = recover_recipe(read_model(data := bytes(model)))
        with _read_back(recipe, as_one_text=len(data) < _SMALL_MODEL and not model.external_buffers) as case:
            if changes := differences(model, case.build(), strict=True):
                raise Mismatch(Failure("round-trip", "\n".join(changes)), _ROUND_TRIP)


@contextmanager
def _read_back(recipe: Recipe, as_one_text: bool) -> Iterator[Case]:
    if as_one_text:
        yield Case(*cases_in_yaml(Source(_RECOVERED, str(recipe)), Path.cwd()))
        return
    with tempfile.TemporaryDirectory(prefix="chef-") as folder:
        recipe.save(path := Path(folder, _RECOVERED))
        yield read_case(path)


def require_stated_outputs(case: BuiltCase, fixture: FixtureData) -> None:
    """Under a `precision` they are real numbers, which the float32 form must give and the model come near.

    Those that are given as stored values were rounded, so every form need only come near, and may be a step further.
    """
    if not (test := case.built.test) or not (stated := test.outputs()):
        return
    if wide := case.built.in_float32:
        exact = case._replace(built=wide)
        require_stated_outputs(exact, exact.fixture())
    values = traces(fixture)[0]
    wrong = []
    for tensor, expected in stated.items():
        form = test.stored_as(tensor)
        share = max(fixture.tolerance, _COARSE_SHARE if wide or form else 0)
        is_coarse = (wide or form) and (tensor.is_quantized or (form and form.is_quantized))
        reach = np.abs(expected.astype(float) - tensor.zero_point).max(initial=0) if is_coarse else 0
        if form and reach:
            share += form.scale / (reach * (tensor.scale or 1))
        tolerance = Tolerance(share, math.ceil(share * reach))
        if difference := compare(values[tensor], expected, tolerance, tensor):
            wrong.append(wrong_tensor(graph_of(fixture), tensor, difference))
    if failure := failure_of(wrong):
        raise Mismatch(failure, "the outputs are not those of the test block")


def require_float32_answers(case: BuiltCase, fixture: FixtureData) -> None:
    """For an all-float16 model, which LiteRT mostly refuses: on the same inputs, it follows its float32 form."""
    inputs, outputs, _ = tensors_of(fixture)
    if not (wide := case.built.in_float32) or all(t.type != FLOAT16 for t in (*inputs.values(), *outputs.values())):
        return
    kinds = [tensor.type.dtype for tensor in interface(wide.model).inputs.values()]
    given = [[x.astype(kind) for x, kind in zip(sample.inputs.values(), kinds)] for sample in fixture.samples]
    with np.errstate(over="ignore"):
        narrowed = [
            sample._replace(outputs={name: y.astype(outputs[name].type.dtype) for name, y in sample.outputs.items()})
            for sample in answered(replace(fixture, model=wide.model), given).samples
        ]
    tolerance = Tolerance(max(fixture.tolerance, _FLOAT16_SHARE))
    if failure := check_runs(replace(fixture, samples=narrowed), [s.outputs for s in fixture.samples], tolerance):
        raise Mismatch(failure, "the outputs are not those of the float32 form")
